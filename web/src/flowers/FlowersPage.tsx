import { DropTarget } from "../shell/drop";
import { counted } from "../shell/files";
import { batch, take } from "./batch";
import { CameraPage } from "./CameraPage";
import { RunPage } from "./RunPage";
import { StudyPage } from "./StudyPage";
import "./flowers.css";

function Progress() {
  if (!batch.value) return null;
  const { state, total, done, now, problems, stop } = batch.value;
  if (state === "finished" && !problems.length) return null;
  const close = () => {
    batch.value = null;
  };
  return (
    <section class="card batch stack" aria-label="Looking for bees" data-state={state}>
      <div class="row spread">
        <p role="status">
          {state === "stopped" &&
            "Stopped. What was done is saved: choose the footage again to go on."}
          {state === "finished" && "Done, except for these:"}
          {state === "running" && <strong>Looking for bees{now && ` in ${now.name}`}</strong>}
          {state === "running" && total > 1 && `, ${done + 1} of ${counted(total, "recording")}`}
        </p>
        {!!now?.frames && (
          <span class="soft">
            {now.frame} of {now.frames} frames
          </span>
        )}
        <button type="button" onClick={state === "running" ? stop : close}>
          {state === "running" ? "Stop" : "Close"}
        </button>
      </div>
      {state === "running" && (
        <progress
          aria-label="Frames done"
          {...(now?.frames && { max: now.frames, value: now.frame })}
        />
      )}
      {problems.map(([name, problem]) => (
        <p key={name}>
          <strong>{name}</strong>: {problem}.
        </p>
      ))}
    </section>
  );
}

/** `path` is what follows `#/flowers` in the address. */
export function FlowersPage({ path: [page, id] }: { path: string[] }) {
  return (
    <>
      <Progress />
      {page === "run" ? (
        <RunPage key={id} id={id} />
      ) : page === "camera" ? (
        <CameraPage key={id} id={id} />
      ) : (
        <StudyPage />
      )}
      <DropTarget label="Drop to find visits" onDrop={take} />
    </>
  );
}
