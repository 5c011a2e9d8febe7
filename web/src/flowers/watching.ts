/** Dropped footage, recording by recording. Footage that is dropped again goes on where it stopped. */
import { signal } from "@preact/signals";
import { call, type Reported, type Result, runJob } from "../runtime/engine";
import { InputError } from "../runtime/errors";
import { toJpeg } from "../runtime/jpeg-out";
import type { Drop } from "../shell/drop";
import { counted } from "../shell/files";
import { enqueue, type Task } from "../shell/queue";
import { go, route } from "../shell/route";
import { atomically, db } from "../shell/store/db";
import { fingerprint, rowsOf } from "../shell/store/fingerprint";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import { type Bytes, getPart } from "../shell/store/parts";
import {
  addPart,
  addRun,
  changeRun,
  type Described,
  describeRun,
  settingsOf,
  timeOfDay,
} from "./records";

type Source = Result<"flowers.app.scanning.discover">[0][number];

/** By run: its files, for as long as the tab lives. They are never copied into storage. */
export const footage = signal(new Map<string, { folder: string; files: Map<string, File> }>());

async function jpegOf(raw: Reported<"flowers.app.scanning.watch">["sheet"]) {
  if (!raw) return;
  const [width, height] = raw.size;
  const planes = [0, 1, 2].map((channel) => {
    const data = new Uint8Array(width * height);
    for (let i = 0; i < data.length; i++) data[i] = raw.rgb[3 * i + channel];
    return { width, height, data };
  });
  return new Uint8Array(await toJpeg(planes));
}

const recordOf = async (run: RunRow) => (await getPart(run.id, "recording")) as Bytes;

/** The one run that is this recording, among those that came from footage or from a result. */
async function counterpart({ frames, record }: Described, from: "fingerprint" | "result") {
  const lacks = from === "result" ? "fingerprint" : "result";
  const matches = [];
  for (const run of await db.flowerRuns.filter((run) => run.frames === frames).toArray()) {
    const given = { record, other: await recordOf(run) };
    if (run[from] && !run[lacks] && (await call("flowers.app.scanning.is_same", given)))
      matches.push(run);
  }
  return matches.length === 1 ? matches[0] : undefined;
}

/** The run of that footage, made or extended. */
async function runOf(source: Source, print: string, files: Map<string, File>, signal: AbortSignal) {
  const [before] = await rowsOf(db.flowerRuns, print);
  const keys = (await db.flowerRuns.toCollection().primaryKeys()).filter((id) => id !== before?.id);
  const marks = await db.parts.bulkGet(keys.map((id): [string, string] => [id, "marks"]));
  const others = marks.flatMap((part) => (part ? [part.bytes] : []));
  const given = { source, others, before: before && (await recordOf(before)) };
  const looked = await runJob("flowers.app.scanning.look_into", { given, files, signal });
  if (!looked) return before;
  const [found, backdrop] = looked;
  const known = before ?? (await counterpart(found, "result"));
  if (!known) return addRun(found, await settingsOf(found.camera), await jpegOf(backdrop), print);
  await describeRun(known.id, found, { fingerprint: print });
  return db.flowerRuns.get(known.id);
}

async function watch(source: Source, drop: Drop, task: Task) {
  const [{ folder }, { signal }] = [source, task];
  const paths = source.files.map((file) => (folder === "." ? file : `${folder}/${file}`));
  const files = new Map(paths.map((path) => [path, drop.files.get(path) as File]));
  const print = await fingerprint(source.files[0], files.get(paths[0]) as File, source.id);
  const run = await runOf(source, print, files, signal);
  if (!run) return;
  const { id, frames, done, beeSize } = run;
  footage.value = new Map(footage.value).set(id, { folder, files });
  if (done === frames) return id;
  const camera = (await db.flowerCameras.get(run.cameraId)) as CameraRow;
  await runJob("flowers.app.scanning.watch", {
    given: {
      ...{ record: await recordOf(run), folder, first: done, bee_size: beeSize },
      camera: { ...camera, interval: run.interval ?? camera.interval },
    },
    ...{ files, signal },
    async onReport({ frame, part, sheet }) {
      if (part) await addPart(id, part, await jpegOf(sheet));
      task.show({ done: frame, total: frames, extra: `${frame} of ${frames} frames` });
    },
  });
  return id;
}

async function openResult(path: string, { files }: Drop, { signal }: Task) {
  const result = await fingerprint("", files.get(path) as File);
  const before = await db.flowerRuns.get({ result });
  if (before) return before.id;
  const opened = await runJob("flowers.app.scanning.open_result", {
    given: { path },
    files,
    signal,
  });
  if (!opened) return;
  const { found, settings, first, backdrop, parts } = opened;
  const known = await counterpart(found, "fingerprint");
  if (known) return known.id;
  return atomically(async () => {
    const { id, cameraId } = await addRun(
      found,
      { ...settings, interval: null, start: null },
      backdrop,
    );
    // What the app was told about this camera stays.
    if (!(await db.flowerCameras.get(cameraId))?.flowers.length)
      await db.flowerCameras.update(cameraId, {
        flowers: settings.flowers as never,
        changed: Date.now(),
      });
    // A start with a date is the first recording's. The others have its time of day.
    const start = first ? settings.start : timeOfDay(settings.start);
    await changeRun(id, { result, interval: settings.interval, start });
    for (const [part, sheet] of parts) await addPart(id, part, sheet);
    return id;
  });
}

async function work(drop: Drop, task: Task) {
  const { signal, show, failed } = task;
  const job = { given: { paths: [...drop.files.keys()] }, files: drop.files, signal };
  const found = await runJob("flowers.app.scanning.discover", job);
  const [sources, results, problems] = found ?? [[], [], []];
  for (const [path, problem] of problems) failed(path, problem);
  const steps = [
    ...results.map((name) => ({ name, run: () => openResult(name, drop, task) })),
    ...sources.map((one) => ({ name: one.name, run: () => watch(one, drop, task) })),
  ];
  const ids = new Set<string | undefined>();
  for (const [place, { name, run }] of steps.entries()) {
    if (signal.aborted) break;
    const among = steps.length > 1 ? `, ${place + 1} of ${counted(steps.length, "recording")}` : "";
    show({ says: name + among, done: 0, extra: null });
    try {
      ids.add(await run());
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failed(name, error.message);
    }
  }
  if (signal.aborted) return "what was done is saved. Choose the footage again to go on.";
  if (!steps.length && !problems.length)
    failed("These files", "none is a picture, a video or a result");
  const [only] = ids;
  if (ids.size === 1 && only && String(route.value) === "flowers") go("flowers", "run", only);
}

export const take = (drop: Drop) => enqueue("Looking for bees", (task) => work(drop, task));
