/** Dropped footage, recording by recording. Footage that is dropped again goes on where it stopped. */
import { signal } from "@preact/signals";
import { call, runJob } from "../runtime/engine";
import { InputError } from "../runtime/errors";
import { toJpeg } from "../runtime/jpeg-out";
import { awake } from "../shell/awake";
import type { Drop } from "../shell/drop";
import { complain } from "../shell/notices";
import { go, route } from "../shell/route";
import { atomically, db } from "../shell/store/db";
import { fingerprint } from "../shell/store/fingerprint";
import type { RunRow } from "../shell/store/flowers";
import { type Bytes, getPart } from "../shell/store/parts";
import { addPart, addRun, changeRun } from "./records";
import type { Described, Part, Raw, Source } from "./types";

const MODELS = ["visitors", "background"];
/** As `flower_run.MAX_BYTES`, checked here so that a larger file is never read. */
const MAX_RESULT_BYTES = 300e6;
const BUSY_MS = 30;

interface Batch {
  state: "running" | "finished" | "stopped";
  total: number;
  done: number;
  now?: { name: string; frame: number; frames: number };
  problems: [name: string, problem: string][];
  stop(): void;
}

export const batch = signal<Batch | null>(null);
/** By run: its files, for as long as the tab lives. They are never copied into storage. */
export const footage = signal(new Map<string, { folder: string; files: Map<string, File> }>());

const update = (change: Partial<Batch>) => {
  batch.value = batch.value && { ...batch.value, ...change };
};

async function jpegOf(raw: Raw | null | undefined): Promise<Bytes | undefined> {
  if (!raw) return;
  const [width, height] = raw.size;
  const planes = [0, 1, 2].map((channel) => {
    const data = new Uint8Array(width * height);
    for (let i = 0; i < data.length; i++) data[i] = raw.rgb[3 * i + channel];
    return { width, height, data };
  });
  return new Uint8Array(await toJpeg(planes));
}

/** A result of the command line has no fingerprint until its footage is chosen. */
async function known(print: string, found: Described): Promise<RunRow | undefined> {
  const { files } = JSON.parse(new TextDecoder().decode(found.record));
  const alike = db.flowerRuns.filter((run) => !run.fingerprint && run.frames === found.frames);
  const matches = [];
  for (const run of await alike.toArray()) {
    const own = JSON.parse(new TextDecoder().decode(await getPart(run.id, "recording")));
    const nested = [own.folder, `${own.folder}/${own.files[0]}`].some((path) =>
      path.endsWith(`/${found.name}`),
    );
    if (nested && String(own.files) === String(files)) matches.push(run);
  }
  if (matches.length !== 1) return;
  await changeRun(matches[0].id, { fingerprint: print });
  return matches[0];
}

/** A timer would wait for a second or more in a hidden tab. */
const nextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });

/** The page stands still while the browser asks the disk for a size, so it gets a turn in between. */
async function totalSize(files: Iterable<File>): Promise<number> {
  let [total, since] = [0, performance.now()];
  for (const file of files) {
    total += file.size;
    if (performance.now() - since < BUSY_MS) continue;
    await nextTask();
    since = performance.now();
  }
  return total;
}

async function watch(source: Source, drop: Drop, signal: AbortSignal): Promise<string | undefined> {
  const { folder, name } = source;
  const paths = source.files.map((file) => (folder === "." ? file : `${folder}/${file}`));
  const files = new Map(paths.map((path) => [path, drop.files.get(path) as File]));
  update({ now: { name, frame: 0, frames: 0 } });
  const total = await totalSize(files.values());
  const print = `${total} ${await fingerprint(source.files[0], files.get(paths[0]) as File)}`;
  let run = await db.flowerRuns.get({ fingerprint: print });
  if (!run) {
    const job = { given: { source }, files, signal };
    const found = await runJob<Described & { backdrop: Raw | null }>(
      "flowers.app.scanning.look_into",
      job,
    );
    if (!found) return;
    const settings = await call("flowers.app.scanning.new_camera", { name: found.camera });
    run =
      (await known(print, found)) ??
      (await addRun(found, settings, print, await jpegOf(found.backdrop)));
  }
  const { id, frames, done, beeSize } = run;
  footage.value = new Map(footage.value).set(id, { folder, files });
  if (done === frames) return id;
  const [record, camera] = [
    await getPart(id, "recording"),
    await db.flowerCameras.get(run.cameraId),
  ];
  await runJob<void, { frame: number; part?: Part; sheet?: Raw }>("flowers.app.scanning.watch", {
    given: { record, folder, camera, first: done, bee_size: beeSize },
    ...{ models: MODELS, files, signal },
    async onReport({ frame, part, sheet }) {
      if (part) await addPart(id, part, await jpegOf(sheet));
      update({ now: { name, frame, frames } });
    },
  });
  return id;
}

async function openResult(file: File): Promise<string> {
  if (file.size > MAX_RESULT_BYTES) throw new InputError("it is too large to be a result");
  const result = await fingerprint("", file);
  const before = await db.flowerRuns.get({ result });
  if (before) return before.id;
  const data = new Uint8Array(await file.arrayBuffer());
  const found = await call("flowers.app.scanning.open_result", { data });
  return atomically(async () => {
    const { settings, first } = found;
    const run = await addRun(found, settings, "", found.backdrop);
    const camera = await db.flowerCameras.get(run.cameraId);
    // What the app was told about this camera stays, and the result fills in the rest.
    await db.flowerCameras.update(run.cameraId, {
      flowers: camera?.flowers.length ? camera.flowers : settings.flowers,
      interval: camera?.interval ?? settings.interval,
      start: camera?.start ?? settings.start,
      changed: Date.now(),
    });
    await changeRun(run.id, { result, first, start: first && !run.first ? settings.start : null });
    for (const part of found.parts) await addPart(run.id, part, part.sheet);
    return run.id;
  });
}

async function work(drop: Drop) {
  const control = new AbortController();
  batch.value = { state: "running", total: 0, done: 0, problems: [], stop: () => control.abort() };
  navigator.storage?.persist?.();
  const { sources, results } = await call("flowers.app.scanning.group", {
    paths: [...drop.files.keys()],
  });
  const steps = [
    ...results.map((name) => ({ name, run: () => openResult(drop.files.get(name) as File) })),
    ...sources.map((one) => ({ name: one.name, run: () => watch(one, drop, control.signal) })),
  ];
  const [ids, problems] = [new Set<string | undefined>(), [] as Batch["problems"]];
  if (!steps.length) problems.push(["These files", "none is a picture, a video or a result"]);
  for (const [done, { name, run }] of steps.entries()) {
    if (control.signal.aborted) break;
    update({ total: steps.length, done });
    try {
      ids.add(await run());
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push([name, error.message]);
      update({ problems });
    }
  }
  const stopped = control.signal.aborted;
  update({ state: stopped ? "stopped" : "finished", problems, now: undefined });
  const [only] = ids;
  if (!stopped && ids.size === 1 && only && String(route.value) === "flowers")
    go("flowers", "run", only);
}

let queue = Promise.resolve();

/** Drops wait their turn. */
export function take(drop: Drop): void {
  queue = queue.then(() =>
    awake(() => work(drop)).catch((error) => {
      update({ state: "stopped", now: undefined });
      complain(error);
    }),
  );
}
