import { useEffect, useMemo } from "preact/hooks";
import { call } from "../runtime/engine";
import { download } from "../shell/files";
import { useLive } from "../shell/hooks";
import { complain } from "../shell/notices";
import { PartImage } from "../shell/PartImage";
import { go } from "../shell/route";
import { atomically, db } from "../shell/store/db";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import { getPart } from "../shell/store/parts";
import { Downloads } from "./Downloads";
import { Hours } from "./Hours";
import { ReviewPanel } from "./ReviewPanel";
import { asked, cameraFor, changeRun, deleteRun, tidy } from "./records";
import { Reviewing } from "./reviewing";
import { Times } from "./Times";

async function downloadMap(run: RunRow, camera: CameraRow) {
  const backdrop = (await getPart(run.id, "backdrop")) ?? new Uint8Array();
  const svg = await call("flowers.app.scanning.map_file", {
    run: await asked(run, camera),
    backdrop,
  });
  download("map.svg", new Blob([svg], { type: "application/octet-stream" }));
}

async function moveTo(run: RunRow, name: string) {
  if (!name) return;
  const settings = await call("flowers.app.scanning.new_camera", { name });
  await atomically(async () => {
    const { id: cameraId } = await cameraFor(settings, run.size);
    const others = await db.flowerRuns.where({ cameraId }).toArray();
    await changeRun(run.id, { cameraId, first: others.every((other) => other.stamped) });
    await tidy(run.cameraId);
  });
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
      <Downloads cameras={[{ camera, runs: [run] }]}>
        <button type="button" onClick={() => downloadMap(run, camera).catch(complain)}>
          Map (SVG)
        </button>
      </Downloads>
      <div class="row spread">
        <label class="inline">
          Camera
          <input
            key={camera.id}
            defaultValue={camera.name}
            onChange={(event) => moveTo(run, event.currentTarget.value.trim()).catch(complain)}
          />
        </label>
        <button type="button" onClick={remove}>
          Delete recording
        </button>
      </div>
    </>
  );
}
