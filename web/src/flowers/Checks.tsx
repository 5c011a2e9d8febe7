/** Random empty stretches, for an estimate of how many visits were missed. */
import { useEffect } from "preact/hooks";
import { counted } from "../shell/files";
import type { Reviewing, View } from "./reviewing";

const FRAME_MS = 350;
const percent = (share: number) => `${Math.floor(100 * share)}%`;

export function Checks({ state, view, ready }: { state: Reviewing; view: View; ready: boolean }) {
  const { checked, missed, estimate, low } = view.recall;
  const { stretch } = view;
  const first = state.checking.value;
  useEffect(() => {
    if (first === null) return;
    // It plays once. After that, or once the user steps, the arrow keys go through it.
    let at = first;
    const playing = setInterval(() => {
      if (state.frame.value !== at || at === first + stretch - 1) clearInterval(playing);
      else state.frame.value = ++at;
    }, FRAME_MS);
    return () => clearInterval(playing);
  }, [first]);
  return (
    <div class="row checks">
      <p role="status">
        {first !== null && (
          <strong>
            Does a bee visit a target flower in frames {first} to {first + stretch - 1}?{" "}
          </strong>
        )}
        {checked
          ? `${counted(checked, "empty stretch", "empty stretches")} checked, ${missed} with a missed visit.`
          : first === null &&
            "Check a few random empty stretches to learn how many visits were missed."}
        {estimate !== null &&
          low !== null &&
          ` About ${percent(estimate)} of visits were found, and at least ${percent(low)}.`}
      </p>
      {first === null ? (
        <button type="button" disabled={!ready} aria-keyshortcuts="E" onClick={() => state.check()}>
          Check empty stretches
        </button>
      ) : (
        <>
          <button type="button" aria-keyshortcuts="N" onClick={() => state.edit("empty")}>
            No
          </button>
          <button type="button" aria-keyshortcuts="Y" onClick={() => state.edit("missed")}>
            Yes
          </button>
        </>
      )}
    </div>
  );
}
