/** Aiming the camera, and its picture while it counts or films. */
import { useEffect, useRef, useState } from "preact/hooks";
import { Camera } from "../shell/camera";
import { useLive } from "../shell/hooks";
import { Outline } from "../shell/Outline";
import { PartImage } from "../shell/PartImage";
import { jobs, underWay } from "../shell/queue";
import { db } from "../shell/store/db";
import type { Layout, RecordingRow } from "../shell/store/entrance";
import { chosenColony } from "./batch";
import { ColonyField } from "./ColonyField";
import { countLive, film, filming } from "./live";
import { Screen } from "./Player";
import { repaint } from "./paint";
import { shapesOf } from "./Shapes";
import { run } from "./watching";

/** Roughly the screen's pixels along the picture, to size the names by. */
const NOMINAL_WIDTH = 600;

/** `like` is a recording whose picture is laid over the camera's, to aim as before. */
export function LiveView({
  camera,
  layout,
  like,
}: {
  camera: Camera;
  layout?: Layout;
  like?: RecordingRow;
}) {
  const [holder, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const measure = (): [number, number] => [camera.video.videoWidth, camera.video.videoHeight];
  const [size, setSize] = useState(measure);
  useEffect(() => {
    holder.current?.append(camera.video);
    camera.video.onresize = () => setSize(measure);
    return run.subscribe((now) => {
      const strokes = now?.progress?.strokes ?? [];
      if (canvas.current) repaint(canvas.current, measure()[0], { strokes, labels: [] });
    });
  }, [camera]);
  const unit = size[0] / NOMINAL_WIDTH;
  return (
    <Screen size={size}>
      <div ref={holder} />
      <svg viewBox={`0 0 ${size.join(" ")}`} aria-hidden="true">
        {like && (
          <g opacity={0.35}>
            <PartImage owner={like.id} name="picture" size={size} />
          </g>
        )}
        {shapesOf({ ...layout, ramp: null }).map((shape, i) => (
          <Outline key={i} {...shape} unit={unit} />
        ))}
      </svg>
      <canvas ref={canvas} role="img" aria-label="The camera's picture, with the bees as arrows" />
    </Screen>
  );
}

function Filming({ camera, stop }: NonNullable<typeof filming.value>) {
  return (
    <>
      <h1 class="small">Recording</h1>
      <LiveView camera={camera} />
      <div class="row">
        <p class="soft">
          Keep this page in front. The video is stored on this device as it is filmed.
        </p>
        <button type="button" class="primary" onClick={stop}>
          Stop and count
        </button>
      </div>
    </>
  );
}

/** `id` is a recording to go on with. */
function Aiming({ id }: { id?: string }) {
  const [camera, setCamera] = useState<Camera | Error>();
  const [attempt, setAttempt] = useState(0);
  const [begun, setBegun] = useState(false);
  const handedOver = useRef(false);
  const like = useLive(async () => (id ? db.recordings.get(id) : undefined), [id]);
  useEffect(() => {
    const opening = Camera.open().catch((error: Error) => error);
    opening.then(setCamera);
    return () =>
      void opening.then((old) => old instanceof Camera && !handedOver.current && old.stop());
  }, [attempt]);

  if (camera instanceof Error) {
    return (
      <div class="banner row" role="alert">
        <p>The camera cannot be used: {camera.message}.</p>
        <button type="button" onClick={() => setAttempt(attempt + 1)}>
          Try again
        </button>
      </div>
    );
  }
  if (!camera) return <p role="status">Waiting for the camera…</p>;
  const begin = (work: () => unknown) => () => {
    handedOver.current = true;
    setBegun(true);
    return work();
  };
  const taken = begun || jobs.value.some(underWay);
  return (
    <>
      <LiveView camera={camera} like={like} />
      <p>
        {like
          ? "Aim the camera as before. The faint picture is from the start of the recording."
          : "Stand the phone on a tripod, looking down at the landing board, so that the board fills the picture. The counts and one picture are stored, and no video."}
      </p>
      {!id && (
        <div class="fields">
          <ColonyField name={chosenColony.value} onName={(name) => (chosenColony.value = name)} />
        </div>
      )}
      <div class="row">
        <button
          type="button"
          class="primary"
          disabled={taken}
          onClick={begin(() => countLive(camera, like))}
        >
          Start counting
        </button>
        {!id && (
          <button type="button" disabled={taken} onClick={begin(() => film(camera))}>
            Record now, count afterwards
          </button>
        )}
      </div>
    </>
  );
}

export function CameraPage({ id }: { id?: string }) {
  if (filming.value) return <Filming {...filming.value} />;
  return (
    <>
      <a class="back" href="#/entrance">
        ← Entrance
      </a>
      <h1 class="small">The camera</h1>
      <Aiming id={id} />
    </>
  );
}
