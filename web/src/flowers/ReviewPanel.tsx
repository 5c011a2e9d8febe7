import { useRef, useState } from "preact/hooks";
import { counted } from "../shell/files";
import { useKeys } from "../shell/hooks";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import type { Point } from "../shell/store/schema";
import { Checks } from "./Checks";
import { type Action, type Reviewing, undecided, type View } from "./reviewing";
import { Strips } from "./Strips";
import { FootageButtons } from "./StudyPage";
import { Timeline } from "./Timeline";
import { Viewer } from "./Viewer";
import { footage } from "./watching";

const EDITS: [key: string, label: string, Action][] = [
  ["c", "Confirm", "confirmed"],
  ["x", "Not a bee", "not a bee"],
  ["f", "Fly-by", "no visit"],
  ["s", "Split here", "split"],
  ["m", "Merge with next", "merge"],
  ["i", "Arrives here", "arrives"],
  ["o", "Leaves here", "leaves"],
];
const SPECIES = ["Apis mellifera", "Bombus terrestris", "Bombus", "Solitary bee", "Hoverfly"];

interface Props {
  state: Reviewing;
  view: View;
  run: RunRow;
  camera: CameraRow;
}

export function ReviewPanel({ state, view, run, camera }: Props) {
  const species = useRef<HTMLInputElement>(null);
  const [mark, setMark] = useState<Point>([run.size[0] / 2, run.size[1] / 2]);
  const [{ visit }, adding, attached] = [state, state.adding.value, footage.value.has(run.id)];
  const alike = view.visits.filter((one) => one.lookalike).length;
  const named = new Set([...run.review.decided.map((one) => one.species), ...SPECIES]);
  const step = (by: number) => () => state.stepFrame(by, run.frames);
  const toggleAdding = () => {
    state.adding.value = attached && !adding;
  };
  useKeys({
    ...Object.fromEntries(EDITS.map(([key, , action]) => [key, () => state.edit(action)])),
    ...(adding
      ? { enter: () => state.edit("add", { at: mark }), escape: toggleAdding }
      : { arrowleft: step(-1), arrowright: step(1) }),
    ...{ ",": step(-1), ".": step(1), a: toggleAdding, t: () => species.current?.select() },
    ...{ j: () => state.stepVisit(1), k: () => state.stepVisit(-1) },
    ...{ u: state.history.undo, undo: state.history.undo, e: () => attached && state.check() },
    ...{ y: () => state.edit("missed"), n: () => state.edit("empty") },
    l: () => alike && state.edit("lookalikes"),
  });
  const button = (key: string, label: string, act: () => unknown, enabled: unknown) => (
    <button
      key={key}
      type="button"
      aria-keyshortcuts={key.toUpperCase()}
      disabled={!enabled}
      onClick={act}
    >
      {label}
    </button>
  );
  return (
    <section class="review" aria-label="Review">
      <div class="row spread">
        <h2>Review</h2>
        <span role="status">
          {view.visits.filter(undecided).length} of {counted(view.visits.length, "visit")} to review
        </span>
      </div>
      <div class="desk">
        <div class="stack">
          <Viewer {...{ state, run, camera, mark }} length={view.length} onMark={setMark} />
          <Timeline {...{ state, view }} frames={run.frames} />
        </div>
        <Strips {...{ state, view }} owner={run.id} />
      </div>
      {adding && (
        <p class="banner" role="status">
          Tap the bee, or move the mark onto it with the arrow keys and press Enter. Comma and full
          stop change the frame.
        </p>
      )}
      <div class="row">
        {EDITS.map(([key, label, action]) => button(key, label, () => state.edit(action), visit))}
        {button("a", adding ? "Stop adding" : "Add a visit", toggleAdding, attached)}
        {!!alike &&
          button(
            "l",
            `Reject ${counted(alike, "look-alike")}`,
            () => state.edit("lookalikes"),
            true,
          )}
        {button("k", "Previous", () => state.stepVisit(-1), view.visits.length)}
        {button("j", "Next", () => state.stepVisit(1), view.visits.length)}
        {button("u", "Undo", state.history.undo, state.history.steps.value.length)}
        <label class="inline" data-key="T">
          Species
          <input
            ref={species}
            key={`${visit?.key} ${visit?.species}`}
            list="flower-species"
            disabled={!visit}
            defaultValue={visit?.species}
            onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
            onChange={(event) => state.edit("species", { text: event.currentTarget.value })}
          />
        </label>
        <datalist id="flower-species">
          {[...named].map((name) => name && <option key={name} value={name} />)}
        </datalist>
      </div>
      <p class="soft">
        ← and → change the frame. Confirming or adding a bee brings up what looks like it, and “Not
        a bee” marks what looks like that as unsure.
      </p>
      <Checks {...{ state, view }} ready={attached} />
      {!attached && (
        <div class="banner row">
          <p>To see whole frames, add visits or check empty stretches, choose the footage again.</p>
          <FootageButtons />
        </div>
      )}
    </section>
  );
}
