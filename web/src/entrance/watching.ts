/** Tracks the bees of a video or the camera, and saves every few seconds of it as it goes. */
import { signal } from "@preact/signals";
import { runJob } from "../runtime/engine";
import { InputError } from "../runtime/errors";
import { awake } from "../shell/awake";
import type { Camera } from "../shell/camera";
import { complain } from "../shell/notices";
import { db } from "../shell/store/db";
import { recount } from "./counting";
import { addChunk, addRecording, changeRecording, chunksOf } from "./store";
import { asLocal } from "./times";
import type { Progress, Watching } from "./types";

export interface Run {
  id: string;
  name: string;
  camera?: Camera;
  progress?: Progress;
  stopping?: boolean;
  stop(): void;
}

export interface Footage {
  name: string;
  colony: string;
  file?: File;
  fingerprint?: string;
  camera?: Camera;
  /** When it began, if the file does not say. */
  started?: string;
  /** The recording to go on with. */
  id?: string;
  /** Called once the recording is stored. */
  onStored(id: string): void;
}

/** A count goes over all tracks so far. Waiting so many times as long as one took keeps its share small. */
const [REST, LEAST_REST_MS] = [10, 1500];

export const run = signal<Run | null>(null);
/** The videos of this visit, by recording. They are not stored. */
export const videos = signal(new Map<string, File>());

export function attach(id: string, file: File): void {
  videos.value = new Map(videos.value).set(id, file);
}

function pacedRecount(id: string) {
  let due = 0;
  return () => {
    const start = performance.now();
    if (start < due) return;
    due = Infinity;
    recount(id).then(() => {
      due = performance.now() + Math.max(LEAST_REST_MS, REST * (performance.now() - start));
    }, complain);
  };
}

async function track(id: string, footage: Footage, windUp: AbortSignal) {
  const { name, colony, file, fingerprint = "", camera, started, onStored } = footage;
  const row = await db.recordings.get(id);
  const [after] = row?.chunks ? await chunksOf(id, row.chunks - 1, row.chunks) : [];
  const count = pacedRecount(id);
  const stored = () => {
    if (file) attach(id, file);
    onStored(id);
  };
  if (row) stored();

  async function onReport({ opened, chunk, progress }: Watching) {
    if (progress && run.value) run.value = { ...run.value, progress };
    if (chunk) await addChunk(id, chunk.bytes, chunk.end).then(count);
    if (opened) {
      opened.source.started = started ?? asLocal(opened.source.started);
      await addRecording(id, colony, fingerprint, opened).then(stored);
    }
  }

  const end = await runJob("entrance.app.watching.watch", {
    given: { path: name, source: row?.source, after },
    files: file && new Map([[name, file]]),
    camera: camera?.feed,
    ...{ onReport, windUp },
  });
  const finished = !!(camera || end?.whole);
  await changeRecording(id, (now) => Object.assign(now, { finished, problem: end?.problem ?? "" }));
  await recount(id);
  navigator.storage?.persist?.();
  return finished;
}

/** Gives whether it came to the end. */
export async function watch(footage: Footage): Promise<boolean> {
  const [id, windUp] = [footage.id ?? crypto.randomUUID(), new AbortController()];
  const { name, camera } = footage;
  const stop = () => {
    windUp.abort();
    camera?.hangUp();
    if (run.value) run.value = { ...run.value, stopping: true };
  };
  run.value = { id, name, camera, stop };
  try {
    return await navigator.locks.request(`beelens ${id}`, { ifAvailable: true }, (lock) => {
      if (!lock) throw new InputError("it is being counted in another tab");
      return awake(() => track(id, footage, windUp.signal));
    });
  } finally {
    run.value = null;
  }
}
