/** The camera: counting from it, or filming with it to count afterwards. */
import { signal } from "@preact/signals";
import type { Camera } from "../shell/camera";
import { picked } from "../shell/drop";
import { enqueue, type Task } from "../shell/queue";
import { go } from "../shell/route";
import { db } from "../shell/store/db";
import type { FilmPiece, RecordingRow } from "../shell/store/entrance";
import { chosenColony, take } from "./batch";
import { clock, localTime } from "./times";
import { type Progress, watch } from "./watching";

/** Enough for small, fast bees at 720p. An hour is 2.2 GB. */
const BITS_PER_SECOND = 5e6;
/** So much of a film is lost with the page. */
const PIECE_MS = 2000;
/** A count ends at its next frame, and a calibration needs several. This ends it if none comes. */
const WIND_UP_MS = 15_000;
const KINDS = ["video/mp4;codecs=avc1", "video/webm"];

export const filming = signal<{ camera: Camera; name: string; stop(): void } | null>(null);

/** A video that was filmed here, from its stored pieces. */
export async function filmNamed(name: string): Promise<File | undefined> {
  const pieces = await db.films.where({ name }).toArray();
  return pieces.length
    ? new File(
        pieces.map(({ blob }) => blob),
        name,
      )
    : undefined;
}

export async function countFilm({ name, colony, started }: FilmPiece): Promise<void> {
  const file = await filmNamed(name);
  go("entrance");
  if (file) take(picked([file]), colony, started);
}

async function record(camera: Camera, colony: string, { signal, show }: Task) {
  const mimeType = KINDS.find((kind) => MediaRecorder.isTypeSupported(kind));
  const recorder = new MediaRecorder(camera.stream, {
    mimeType,
    videoBitsPerSecond: BITS_PER_SECOND,
    ...{ videoKeyFrameIntervalDuration: PIECE_MS },
  });
  const [since, started] = [Date.now(), localTime(new Date())];
  const stem = `Entrance ${started.slice(0, 19).replace("T", " ").replaceAll(":", ".")}`;
  const name = `${stem}.${mimeType === KINDS[0] ? "mp4" : "webm"}`;
  const stop = () => recorder.stop();
  let [number, saved] = [0, Promise.resolve<unknown>(0)];
  recorder.ondataavailable = ({ data: blob }) => {
    const piece = { name, number: number++, colony, started, blob };
    saved = saved.then(() => db.films.add(piece));
    saved.catch(stop);
  };
  const stopped = new Promise((resolve) => recorder.addEventListener("stop", resolve));
  const ask = (event: Event) => event.preventDefault();
  const tick = () =>
    show({ says: <a href="#/entrance/camera">{clock((Date.now() - since) / 1000)}</a> });
  recorder.start(PIECE_MS);
  const timer = setInterval(tick, 500);
  signal.addEventListener("abort", stop);
  addEventListener("beforeunload", ask);
  filming.value = { camera, name, stop };
  go("entrance", "camera");
  await stopped;
  clearInterval(timer);
  removeEventListener("beforeunload", ask);
  await saved.finally(() => (filming.value = null));
  await db.films.get([name, 0]).then((first) => first && countFilm(first));
}

export const film = (camera: Camera, colony = chosenColony.value) =>
  enqueue("Recording", (task) => record(camera, colony, task)).then(() => camera.stop());

/** `row` is a recording to go on with. */
export async function countLive(camera: Camera, row?: RecordingRow): Promise<void> {
  const colony = row ? ((await db.colonies.get(row.colonyId))?.name ?? "") : chosenColony.value;
  const instead = new AbortController();
  const offer = (
    <div class="banner row" role="alert">
      <p>
        Too few frames a second reach the count, so this time is a gap. The device is too slow, or
        the light too dim.
      </p>
      <button type="button" class="primary" onClick={() => instead.abort()}>
        Record now, count afterwards
      </button>
    </div>
  );
  await enqueue("Counting", (task) => {
    const signal = AbortSignal.any([task.signal, instead.signal]);
    signal.addEventListener("abort", () => setTimeout(() => camera.hangUp(), WIND_UP_MS));
    const onStored = (id: string) => go("entrance", "recording", id);
    const onProgress = ({ slow }: Progress) => task.show({ extra: slow && offer });
    return watch(
      { name: "Camera", colony, clips: [], camera, row, onStored, onProgress },
      { ...task, signal },
    );
  });
  if (instead.signal.aborted) film(camera, colony);
  else camera.stop();
}
