/** The camera: counting from it, or filming with it to count afterwards. */
import { signal } from "@preact/signals";
import { awake } from "../shell/awake";
import type { Camera } from "../shell/camera";
import { picked } from "../shell/drop";
import { go } from "../shell/route";
import { chosenColony, inTurn, take } from "./batch";
import { localTime } from "./times";
import { run, watch } from "./watching";

/** Enough for small, fast bees at 720p. An hour is 2.2 GB. */
const BITS_PER_SECOND = 5e6;
const KINDS = ["video/mp4;codecs=avc1", "video/webm"];

export const filming = signal<{ camera: Camera; since: number; stop(): void } | null>(null);
/** The videos that were filmed here, which exist nowhere else. */
export const filmed = new WeakSet<File>();

/** `id` is a recording to go on with. */
export function countLive(camera: Camera, id?: string): void {
  const onStored = (stored: string) => go("entrance", "recording", stored);
  const footage = { name: "Camera", colony: chosenColony.value, camera, id, onStored };
  inTurn(() => watch(footage).finally(() => filming.value?.camera !== camera && camera.stop()));
}

/** Takes the camera over from a count that cannot keep up. */
export async function film(camera: Camera): Promise<void> {
  const mimeType = KINDS.find((kind) => MediaRecorder.isTypeSupported(kind));
  const recorder = new MediaRecorder(camera.stream, {
    mimeType,
    videoBitsPerSecond: BITS_PER_SECOND,
  });
  const [pieces, started, leaving] = [[] as Blob[], localTime(new Date()), new AbortController()];
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  addEventListener("beforeunload", (event) => event.preventDefault(), leaving);
  filming.value = { camera, since: Date.now(), stop: () => recorder.stop() };
  if (run.value?.camera === camera) run.value.stop();
  go("entrance", "camera");
  try {
    recorder.start(5000);
    await awake(() => new Promise((stopped) => recorder.addEventListener("stop", stopped)));
  } finally {
    leaving.abort();
    camera.stop();
    filming.value = null;
  }
  const name = `Entrance ${started.slice(0, 19).replace("T", " ").replaceAll(":", ".")}`;
  const file = new File(pieces, `${name}.${mimeType === KINDS[0] ? "mp4" : "webm"}`);
  filmed.add(file);
  go("entrance");
  take(picked([file]), started);
}
