/** Tracks the bees of a recording or the camera, and saves every few seconds of it as it goes. */
import { signal } from "@preact/signals";
import { type Reported, runJob } from "../runtime/engine";
import type { Camera } from "../shell/camera";
import { counted } from "../shell/files";
import type { Task } from "../shell/queue";
import type { RecordingRow } from "../shell/store/entrance";
import { getPart } from "../shell/store/parts";
import { recount } from "./counting";
import { picturesOf } from "./hives";
import {
  addChunk,
  addRecording,
  changeRecording,
  chunksOf,
  DEFAULT_COLONY,
  hiveNamed,
} from "./store";
import { clock } from "./times";

type Watching = Reported<"entrance.app.watching.watch">;
export type Progress = NonNullable<Watching["progress"]>;

export interface Footage {
  name: string;
  colony: string;
  /** In their order. The camera has none. */
  clips: { path: string; file: File; fingerprint: string }[];
  camera?: Camera;
  /** When it began, where that is known better than its file says. */
  started?: string;
  /** The recording to go on with. */
  row?: RecordingRow;
  onStored(id: string): void;
  onProgress?(progress: Progress): void;
}

/** A count goes over all tracks so far. Waiting so many times as long as one took keeps its share small. */
const [REST, LEAST_REST_MS] = [10, 1500];
/** The time left is told once the run has gone on for this long. */
const SETTLED_MS = 4000;

/** The recording that is being tracked. */
export const run = signal<{ id: string; camera?: Camera; progress?: Progress } | null>(null);
/** The clips of this visit, by recording. They are not stored. */
export const videos = signal(new Map<string, File[]>());

export function attach(id: string, files: File[]): void {
  videos.value = new Map(videos.value).set(id, files);
}

function pacedRecount() {
  let due = 0;
  return async (id: string) => {
    const start = performance.now();
    if (start < due) return;
    due = Infinity;
    await recount(id);
    due = performance.now() + Math.max(LEAST_REST_MS, REST * (performance.now() - start));
  };
}

export async function watch(footage: Footage, { signal, show }: Task): Promise<void> {
  const { name, colony, clips, camera, started, row, onStored, onProgress } = footage;
  const colonyId = row?.colonyId ?? (await hiveNamed(colony.trim() || DEFAULT_COLONY));
  const count = pacedRecount();
  let [id, total] = [row?.id ?? "", 0];
  let first: { at: number; time: number } | undefined;
  const say = (text: string, done?: number) => {
    const title = id ? <a href={`#/entrance/recording/${id}`}>{name}</a> : name;
    show({ says: [title, `, ${text}`], done, total });
  };

  async function opened({ source, picture, notes, clips: times }: NonNullable<Watching["opened"]>) {
    const placed = clips.map(({ fingerprint }, i) => ({
      fingerprint,
      start: times[i][0],
      speed: times[i][1],
    }));
    source.started = started ?? source.started;
    total = source.duration ?? 0;
    if (picture)
      id = await addRecording(
        colony,
        { source, notes, clips: placed, pictureTime: picture[0] },
        picture[1],
      );
    else {
      await changeRecording(id, (now) => {
        Object.assign(now, { clips: placed, notes, finished: false });
        now.source = { ...source, file: now.source.file, started: now.source.started };
      });
    }
    if (!camera)
      attach(
        id,
        clips.map(({ file }) => file),
      );
    run.value = { id, camera };
    onStored(id);
    say("learning how the bees look at this hive. That takes about 10 seconds.");
  }

  function progressed(progress: Progress) {
    const { time, bees } = progress;
    first ??= { at: performance.now(), time };
    const [spent, done] = [performance.now() - first.at, time - first.time];
    const left = done > 0 && spent > SETTLED_MS ? (((total - time) / done) * spent) / 1000 : 0;
    const reached = total ? `${clock(time)} of ${clock(total)}` : clock(time);
    const toGo = left > 0 ? ` About ${clock(left)} to go.` : "";
    say(`${reached}, ${counted(bees, "bee")} in view.${toGo}`, time);
    run.value = { id, camera, progress };
    onProgress?.(progress);
  }

  async function onReport({ chunks, chunk, ...news }: Watching) {
    if (chunks) return chunksOf(id, ...chunks);
    if (news.opened) await opened(news.opened);
    if (news.progress) progressed(news.progress);
    if (chunk) await addChunk(id, ...chunk).then(() => void count(id));
  }

  const paths = clips.map(({ path }) => path);
  const known = colonyId ? await getPart(colonyId, "calibration") : undefined;
  const files = row && camera ? await picturesOf(id) : new Map(clips.map((c) => [c.path, c.file]));
  say("opening…");
  try {
    const problem = await runJob("entrance.app.watching.watch", {
      given: { name, paths, recording: row, known },
      ...{ files, camera: camera?.feed, onReport, windUp: signal },
    });
    const finished = !!camera || !signal.aborted;
    await changeRecording(id, (now) => Object.assign(now, { finished, problem }));
    await recount(id);
  } finally {
    run.value = null;
  }
}
