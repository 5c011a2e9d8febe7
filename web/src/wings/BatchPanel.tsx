import { call } from "../runtime/engine";
import { counted } from "../shell/files";
import { useAnswer } from "../shell/hooks";
import { route } from "../shell/route";
import { batch } from "./batch";
import { WingCard } from "./WingCard";

/** Progress while files are measured, and afterwards whatever went wrong. */
export function BatchPanel() {
  const state = batch.value;
  const latest = useAnswer(
    () =>
      (state &&
        call("describe", { wings: state.latest.map((wing) => wing.record) }).then((described) => ({
          wings: state.latest,
          described,
        }))) ||
      undefined,
    [state?.latest],
  );
  if (!state) return null;
  const { total, done, wings, repeated, problems } = state;
  const running = state.state === "running";
  const uneventful = state.state === "finished" && !problems.length && !repeated;
  if (uneventful ? route.value[0] : !running && ["wing", "sheet"].includes(route.value[0]))
    return null;
  const close = () => {
    batch.value = null;
  };
  return (
    <section class="card batch" aria-label="Measuring" data-state={state.state}>
      <div class="row spread">
        <p role="status">
          <strong>
            {{ running: "Measuring", finished: "Done", stopped: "Stopped" }[state.state]}:
          </strong>{" "}
          {done} of {counted(total, "file")}, {counted(wings, "wing")} saved.
          {repeated > 0 && ` Measured before, and left as they were: ${counted(repeated, "file")}.`}
        </p>
        <button type="button" onClick={running ? state.cancel : close}>
          {running ? "Cancel" : "Close"}
        </button>
      </div>
      {running && (
        <progress aria-label="Files done" {...(done > 0 && { max: total, value: done })} />
      )}
      {problems.length > 0 && (
        <ul class="problems">
          {problems.map(({ path, problem, sheetId }) => (
            <li key={path}>
              <strong>{path}</strong>: {problem}.{" "}
              {sheetId && <a href={`#/sheet/${sheetId}`}>Point at a wing yourself</a>}
            </li>
          ))}
        </ul>
      )}
      {running && (
        <ul class="cards">
          {latest?.wings.map((wing, i) => (
            <WingCard key={wing.id} wing={wing} description={latest.described[i]} />
          ))}
        </ul>
      )}
    </section>
  );
}
