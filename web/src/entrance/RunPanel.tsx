import { useRef } from "preact/hooks";
import { counted } from "../shell/files";
import { useLive } from "../shell/hooks";
import { route } from "../shell/route";
import { db } from "../shell/store/db";
import { batch } from "./batch";
import { film, filming } from "./live";
import { clock } from "./times";
import { type Run, run } from "./watching";

/** The time left is told once the run has gone on for this long. */
const SETTLED_MS = 4000;

function Tracking({ id, name, camera, progress, stopping, stop }: Run) {
  const duration = useLive(async () => (await db.recordings.get(id))?.source.duration, [id]);
  const first = useRef<{ at: number; time: number }>(undefined);
  let says = "finding the size of the bees…";
  if (progress) {
    first.current ??= { at: performance.now(), time: progress.time };
    const [spent, done] = [
      performance.now() - first.current.at,
      progress.time - first.current.time,
    ];
    says = `${clock(progress.time)}${duration ? ` of ${clock(duration)}` : ""}, ${counted(progress.bees, "bee")} in view.`;
    if (duration && done > 0 && spent > SETTLED_MS) {
      says += ` About ${clock((((duration - progress.time) / done) * spent) / 1000)} to go.`;
    }
  }
  const elsewhere = route.value[2] !== id && progress;
  const { total = 1, done = 0 } = camera ? {} : (batch.value ?? {});
  return (
    <>
      <div class="row spread">
        <p>
          <strong>
            Counting {elsewhere ? <a href={`#/entrance/recording/${id}`}>{name}</a> : name}
            {total > 1 && ` (file ${done + 1} of ${total})`}:
          </strong>{" "}
          {says}
        </p>
        <button type="button" disabled={stopping} onClick={camera ? stop : batch.value?.stop}>
          Stop
        </button>
      </div>
      {!camera && (
        <progress
          aria-label="Counted"
          {...(progress && duration && { max: duration, value: progress.time })}
        />
      )}
      {camera && progress?.slow && (
        <div class="banner row" role="alert">
          <p>
            Too few frames a second reach the count, so this time is a gap. The device is too slow,
            or the light too dim.
          </p>
          <button type="button" class="primary" onClick={() => film(camera)}>
            Record now, count afterwards
          </button>
        </div>
      )}
    </>
  );
}

/** Progress while files or the camera are counted, and afterwards whatever went wrong. */
export function RunPanel() {
  const [files, now] = [batch.value, run.value];
  const problems = files?.problems ?? [];
  if (filming.value && route.value[1] !== "camera") {
    return (
      <p class="banner">
        The camera is <a href="#/entrance/camera">recording</a>.
      </p>
    );
  }
  if (!now && !files?.running && !problems.length) return null;
  return (
    <section
      class="card batch"
      aria-label="Counting"
      data-state={now || files?.running ? "running" : "finished"}
    >
      {now && <Tracking key={now.id} {...now} />}
      {!now && files && (
        <div class="row spread">
          <p role="status">
            <strong>{files.running ? "Finding bees" : "Done"}:</strong> {files.done} of{" "}
            {counted(files.total, "file")}.
          </p>
          <button type="button" onClick={files.running ? files.stop : () => (batch.value = null)}>
            {files.running ? "Stop" : "Close"}
          </button>
        </div>
      )}
      {problems.length > 0 && (
        <ul class="problems">
          {problems.map(({ path, problem }) => (
            <li key={path}>
              <strong>{path}</strong>: {problem}.
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
