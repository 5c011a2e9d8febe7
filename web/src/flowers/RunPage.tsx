import { useEffect, useMemo } from "preact/hooks";
import { History } from "../shell/history";
import { useLive } from "../shell/hooks";
import { complain } from "../shell/notices";
import { PartImage } from "../shell/PartImage";
import { go } from "../shell/route";
import { db } from "../shell/store/db";
import type { RunRow } from "../shell/store/flowers";
import { FlowerDownloads } from "./FlowerDownloads";
import { Hours } from "./Hours";
import { ReviewPanel } from "./ReviewPanel";
import { deleteRun, moveRun } from "./records";
import { Reviewing } from "./reviewing";
import { Times } from "./Times";

/** A new name for a camera's only recording renames the camera. */
async function moveTo({ id, cameraId }: RunRow, name: string) {
  const [history, alone] = [
    History.of(id),
    (await db.flowerRuns.where({ cameraId }).count()) === 1,
  ];
  if (alone && !(await db.flowerCameras.get({ name })))
    history.change("camera renamed", db.flowerCameras, cameraId, () => ({ name }));
  else history.edit("recording moved", () => moveRun(id, name));
}

export function RunPage({ id }: { id: string }) {
  const own = useLive(async () => {
    const run = await db.flowerRuns.get(id);
    const camera = run && (await db.flowerCameras.get(run.cameraId));
    return run && camera ? { run, camera } : null;
  }, [id]);
  const state = useMemo(() => new Reviewing(id), [id]);
  useEffect(() => state.refresh(), [own]);
  const view = state.view.value;
  if (own === null) return <p>This recording is no longer stored.</p>;
  if (!own || !view) return <progress aria-label="Opening" />;
  const { run, camera } = own;
  const remove = () =>
    confirm(`Delete ${run.name} and its review? The footage itself is not touched.`) &&
    deleteRun(run).then(() => go("flowers"), complain);
  return (
    <>
      <a class="back" href="#/flowers">
        ← All cameras
      </a>
      <section class="summary">
        <svg
          class="map"
          role="img"
          aria-label="Map of where bees were seen"
          viewBox={`0 0 ${run.size.join(" ")}`}
        >
          <PartImage owner={id} name="backdrop" size={run.size} />
          <g dangerouslySetInnerHTML={{ __html: view.marks }} />
        </svg>
        <div class="stack">
          <h1>{run.name}</h1>
          <p class="answer">{view.answer}.</p>
          {run.done < run.frames && (
            <p class="banner">
              Only {run.done} of {run.frames} frames are done. Choose the footage again to go on.
            </p>
          )}
          {view.notes.map((note) => (
            <p key={note} class="banner">
              {note}.
            </p>
          ))}
          {!!view.problems.length && (
            <ul class="unread" aria-label="Frames that were not used">
              {view.problems.map(([path, problem]) => (
                <li key={path}>
                  <strong>{path.split("/").at(-1)}</strong>: {problem}.
                </li>
              ))}
            </ul>
          )}
          <div class="row">
            <a class="button" href={`#/flowers/camera/${camera.id}`}>
              Outline flowers
            </a>
          </div>
        </div>
      </section>
      {!run.stamped && <Times {...{ camera, run }} />}
      <ReviewPanel {...{ state, view, run, camera }} />
      <Hours hours={view.hours} />
      <FlowerDownloads of={[{ camera, runs: [run] }]} />
      <div class="row spread">
        <label class="inline">
          Camera
          <input
            key={camera.name}
            defaultValue={camera.name}
            onChange={({ currentTarget: { value } }) => value.trim() && moveTo(run, value.trim())}
          />
        </label>
        <button type="button" onClick={remove}>
          Delete recording
        </button>
      </div>
    </>
  );
}
