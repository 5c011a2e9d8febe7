/** Works through dropped pictures and videos, one drop after another. */
import { signal } from "@preact/signals";
import { call, runJob } from "../runtime/engine";
import { InputError } from "../runtime/errors";
import type { Drop } from "../shell/drop";
import { complain } from "../shell/notices";
import { go, route } from "../shell/route";
import { db } from "../shell/store/db";
import { fingerprint } from "../shell/store/fingerprint";
import { addStill } from "./store";
import type { Looked } from "./types";
import { attach, run, watch } from "./watching";

export interface Batch {
  total: number;
  done: number;
  problems: { path: string; problem: string }[];
  running: boolean;
  stop(): void;
}

export const batch = signal<Batch | null>(null);
/** The name of the colony that new recordings go to. */
export const chosenColony = signal("");

let queue: Promise<unknown> = Promise.resolve();

/** One video is tracked at a time, since each takes every core. */
export function inTurn(work: () => Promise<unknown>): Promise<unknown> {
  queue = queue.then(work).catch(complain);
  return queue;
}

const atHome = () => route.value.join() === "entrance";

async function work({ files, folders }: Drop, colony: string, started?: string) {
  const control = new AbortController();
  const stop = () => {
    control.abort();
    run.value?.stop();
  };
  const state: Batch = { total: files.size, done: 0, problems: [], running: true, stop };
  const show = (change: Partial<Batch>) => {
    batch.value = { ...Object.assign(state, change) };
  };
  const ended = (path: string, problem?: string) =>
    show({
      done: state.done + 1,
      problems: problem ? [...state.problems, { path, problem }] : state.problems,
    });
  const open = (kind: string) => (id: string) => {
    if (state.total === 1 && atHome()) go("entrance", kind, id);
  };

  async function pictures(paths: string[]) {
    const prints = new Map<string, string>();
    for (const path of paths) {
      const print = await fingerprint(path, files.get(path) as File);
      const before = await db.stills.get({ fingerprint: print });
      if (!before) prints.set(path, print);
      else {
        open("picture")(before.id);
        ended(path);
      }
    }
    const onReport = async ({ path, problem, still }: Looked) => {
      if (still) await addStill(path, prints.get(path) as string, still).then(open("picture"));
      ended(path, problem);
    };
    if (!prints.size) return;
    const given = { paths: [...prints.keys()] };
    await runJob("entrance.app.stills.look", {
      given,
      files,
      onReport,
      signal: control.signal,
    });
  }

  /** A video that was counted before is only shown, and one that was begun is resumed. */
  async function video(path: string) {
    const file = files.get(path) as File;
    const print = await fingerprint(file.name, file);
    const [before, onStored] = [await db.recordings.get({ fingerprint: print }), open("recording")];
    try {
      if (before?.finished) {
        attach(before.id, file);
        onStored(before.id);
      } else {
        await watch({
          name: file.name,
          colony,
          file,
          fingerprint: print,
          id: before?.id,
          started,
          onStored,
        });
      }
      ended(path);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      ended(path, error.message);
    }
  }

  show({});
  try {
    const inFolders = new Set(folders.flat());
    const loose = [...files.keys()].filter((path) => !inFolders.has(path));
    const sorted = await call("entrance.app.stills.sort", { loose, in_folders: [...inFolders] });
    const total = sorted.pictures.length + sorted.videos.length;
    show({
      total,
      problems: total ? [] : [{ path: "The folder", problem: "it holds no picture or video" }],
    });
    await pictures(sorted.pictures);
    for (const path of sorted.videos) if (!control.signal.aborted) await video(path);
  } finally {
    show({ running: false });
  }
}

/** `started` is when a video began, where that is known better than its file says. */
export function take(drop: Drop, started?: string): void {
  const colony = chosenColony.value;
  inTurn(() => work(drop, colony, started));
}

/** Keeps a video's frame as a picture, to correct. */
export async function takeFrame(file: File, time: number): Promise<void> {
  const files = new Map([[file.name, file]]);
  const given = { path: file.name, time };
  const looked = await runJob("entrance.app.stills.look_at_frame", {
    given,
    files,
  });
  if (!looked?.still) return;
  const print = await fingerprint(looked.path, file);
  const before = await db.stills.get({ fingerprint: print });
  go("entrance", "picture", before?.id ?? (await addStill(looked.path, print, looked.still)));
}
