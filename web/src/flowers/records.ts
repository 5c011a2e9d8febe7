/** Cameras and runs in the database, and getting a run into the core. */
import { call, type Given, type Reported, type Result } from "../runtime/engine";
import { InputError } from "../runtime/errors";
import { byName } from "../shell/store/colonies";
import { atomically, db } from "../shell/store/db";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import { fresh } from "../shell/store/identity";
import { type Bytes, getPart, numbered, partsOf, putPart } from "../shell/store/parts";

export type Described = Result<"flowers.app.scanning.open_result">["found"];
type Settings = Pick<CameraRow, "name" | "flowers" | "interval" | "start" | "hidden">;

export async function study(): Promise<{ camera: CameraRow; runs: RunRow[] }[]> {
  const [cameras, runs] = await Promise.all([db.flowerCameras.toArray(), db.flowerRuns.toArray()]);
  runs.sort((a, b) => byName(a.day, b.day) || byName(a.name, b.name));
  return cameras
    .sort((a, b) => byName(a.name, b.name))
    .map((camera) => ({ camera, runs: runs.filter((run) => run.cameraId === camera.id) }));
}

export const changeRun = (id: string, change: Partial<RunRow>) =>
  db.flowerRuns.update(id, { ...change, changed: Date.now() });

/** Gives the change, unless the core refuses the settings that come of it. */
export async function checked<Change extends Partial<Settings>>(camera: Settings, change: Change) {
  await call("flowers.app.scanning.checked_camera", { camera: { ...camera, ...change } });
  return change;
}

export const settingsOf = (name: string) =>
  call("flowers.app.scanning.checked_camera", { camera: { name } });

/** Outlines fit one size of picture, so a namesake with another size is another camera. */
async function cameraFor(settings: Settings, size: RunRow["size"]): Promise<CameraRow> {
  const { name, flowers, interval, start, hidden } = settings;
  const cameras = await db.flowerCameras.toArray();
  const namesake =
    cameras.find((one) => one.name === name) ?? cameras.find((one) => one.known.includes(name));
  if (namesake && String(namesake.size) !== String(size))
    return cameraFor({ ...settings, name: `${name} (${size.join(" × ")})` }, size);
  const camera = namesake ?? {
    ...fresh(),
    name,
    flowers,
    interval,
    start,
    hidden,
    size,
    known: [name],
  };
  await db.flowerCameras.put(camera);
  return camera;
}

export async function freeName(name: string): Promise<{ name: string }> {
  if (!name || (await db.flowerCameras.get({ name })))
    throw new InputError("each camera needs a name of its own");
  return { name };
}

/** To the camera of that name, or to a new one like its own. Its times stay. Gives the way back. */
export const moveRun = (id: string, name: string) =>
  atomically(async () => {
    const run = (await db.flowerRuns.get(id)) as RunRow;
    const from = (await db.flowerCameras.get(run.cameraId)) as CameraRow;
    const { id: cameraId } = await cameraFor({ ...from, name }, run.size);
    const [interval, start] = [run.interval ?? from.interval, run.start ?? timeOfDay(from.start)];
    await changeRun(id, { cameraId, interval, start });
    await tidy(from.id);
    return () =>
      atomically(async () => {
        if (!(await db.flowerCameras.get(from.id))) await db.flowerCameras.add(from);
        await changeRun(id, { cameraId: from.id, interval: run.interval, start: run.start });
        await tidy(cameraId);
      });
  });

export const timeOfDay = (start: string | null) =>
  start?.match(/\d?\d:\d\d(:\d\d)?( ?[ap]m)?/i)?.[0] ?? null;

export const describeRun = (id: string, found: Described, more: Partial<RunRow> = {}) =>
  atomically(async () => {
    await changeRun(id, { frames: found.frames, stamped: found.stamped, ...more });
    await putPart(id, "recording", found.record);
    await putPart(id, "marks", found.marks);
  });

export function addRun(
  found: Described,
  settings: Result<"flowers.app.scanning.checked_camera">,
  backdrop?: Bytes,
  fingerprint = "",
) {
  return atomically(async () => {
    const { name, day, size, frames, stamped } = found;
    const { id: cameraId } = await cameraFor(settings as Settings, size);
    const run: RunRow = {
      ...{ ...fresh(), cameraId, name, day, size, frames, stamped, fingerprint },
      ...{ result: "", interval: null, start: null, done: 0, beeSize: null },
      review: { decided: [], checks: [] },
    };
    await db.flowerRuns.add(run);
    await describeRun(run.id, found);
    if (backdrop?.length) await putPart(run.id, "backdrop", backdrop);
    return run;
  });
}

type Part = NonNullable<Reported<"flowers.app.scanning.watch">["part"]>;

export function addPart(id: string, part: Part, sheet?: Bytes) {
  return atomically(async () => {
    if ((await db.flowerRuns.get(id))?.done !== part.first)
      throw new Error("the recording was changed or deleted in the meantime");
    await putPart(id, numbered("part", part.first), part.record);
    if (sheet?.length) await putPart(id, numbered("sheet", part.first), sheet);
    await changeRun(id, { done: part.stop, beeSize: part.bee_size });
  });
}

/** A camera stays while it has recordings or outlines. */
async function tidy(cameraId: string) {
  const camera = await db.flowerCameras.get(cameraId);
  if (!camera?.flowers.length && !(await db.flowerRuns.where({ cameraId }).count()))
    await db.flowerCameras.delete(cameraId);
}

export const deleteRun = (run: RunRow) =>
  atomically(async () => {
    await Promise.all([db.flowerRuns.delete(run.id), partsOf(run.id).delete()]);
    await tidy(run.cameraId);
  });

/** By run: how many frames the core holds, of how many. */
const loaded = new Map<string, string>();

export async function asked(
  run: RunRow,
  camera: CameraRow,
): Promise<Given<"flowers.app.review.view">["run"]> {
  const state = `${run.done} ${run.frames} ${run.fingerprint}`;
  if (loaded.get(run.id) !== state) {
    const record = (await getPart(run.id, "recording")) as Bytes;
    const parts = (await partsOf(run.id, "part/").toArray()).map((part) => part.bytes);
    await call("flowers.app.review.load", { run: run.id, record, parts });
    loaded.set(run.id, state);
  }
  const [interval, start] = [run.interval ?? camera.interval, run.start ?? camera.start];
  return {
    id: run.id,
    camera: { ...camera, interval, start },
    review: run.review,
    first: !!run.start,
  };
}
