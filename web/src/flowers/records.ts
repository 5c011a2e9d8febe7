/** Cameras and runs in the database, and getting a run into the core. */
import { call } from "../runtime/engine";
import { atomically, db } from "../shell/store/db";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import { fresh } from "../shell/store/identity";
import { type Bytes, getPart, numbered, partsOf, putPart } from "../shell/store/parts";
import type { Asked, Described, Part, Settings } from "./types";

const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

export async function study(): Promise<{ camera: CameraRow; runs: RunRow[] }[]> {
  const [cameras, runs] = await Promise.all([db.flowerCameras.toArray(), db.flowerRuns.toArray()]);
  runs.sort((a, b) => naturally(a.day, b.day) || naturally(a.name, b.name));
  return cameras
    .sort((a, b) => naturally(a.name, b.name))
    .map((camera) => ({ camera, runs: runs.filter((run) => run.cameraId === camera.id) }));
}

export const changeRun = (id: string, change: Partial<RunRow>) =>
  db.flowerRuns.update(id, { ...change, changed: Date.now() });

/** The core refuses settings that make no sense. */
export async function changeCamera(camera: CameraRow, change: Partial<Settings>) {
  await call("flowers.app.scanning.checked_camera", { camera: { ...camera, ...change } });
  await db.flowerCameras.update(camera.id, { ...change, changed: Date.now() });
}

/** Outlines fit one size of picture, so a namesake with another size is another camera. */
export async function cameraFor(settings: Settings, size: RunRow["size"]): Promise<CameraRow> {
  const namesake = await db.flowerCameras.get({ name: settings.name });
  if (namesake && String(namesake.size) !== String(size))
    return cameraFor({ ...settings, name: `${settings.name} (${size.join(" × ")})` }, size);
  const camera = namesake ?? { ...fresh(), ...settings, size };
  await db.flowerCameras.put(camera);
  return camera;
}

export function addRun(
  found: Described,
  settings: Settings,
  fingerprint: string,
  backdrop?: Bytes,
) {
  return atomically(async () => {
    const { name, day, size, frames, stamped } = found;
    const { id: cameraId } = await cameraFor(settings, size);
    const others = await db.flowerRuns.where({ cameraId }).toArray();
    const run: RunRow = {
      ...fresh(),
      ...{ cameraId, name, fingerprint, day, size, frames, stamped },
      first: others.every((other) => other.stamped),
      result: "",
      start: null,
      done: 0,
      beeSize: null,
      review: { decided: [], checks: [] },
    };
    await db.flowerRuns.add(run);
    await putPart(run.id, "recording", found.record);
    if (backdrop?.length) await putPart(run.id, "backdrop", backdrop);
    return run;
  });
}

export function addPart(id: string, part: Part, sheet?: Bytes) {
  return atomically(async () => {
    // Another tab may have deleted the run, or be working on it too.
    if ((await db.flowerRuns.get(id))?.done !== part.first)
      throw new Error("the recording was changed or deleted in the meantime");
    await putPart(id, numbered("part", part.first), part.record);
    if (sheet?.length) await putPart(id, numbered("sheet", part.first), sheet);
    await changeRun(id, { done: part.stop, beeSize: part.bee_size });
  });
}

/** A camera stays while it has recordings or outlines. */
export async function tidy(cameraId: string) {
  const camera = await db.flowerCameras.get(cameraId);
  if (!camera?.flowers.length && !(await db.flowerRuns.where({ cameraId }).count()))
    await db.flowerCameras.delete(cameraId);
}

export const deleteRun = (run: RunRow) =>
  atomically(async () => {
    await Promise.all([db.flowerRuns.delete(run.id), partsOf(run.id).delete()]);
    await tidy(run.cameraId);
  });

/** By run: how many of its frames the core holds. */
const loaded = new Map<string, number>();

export async function asked(run: RunRow, camera: CameraRow): Promise<Asked> {
  if (loaded.get(run.id) !== run.done) {
    const record = (await getPart(run.id, "recording")) as Bytes;
    const parts = (await partsOf(run.id, "part/").toArray()).map((part) => part.bytes);
    await call("flowers.app.review.load", { run: run.id, record, parts });
    loaded.set(run.id, run.done);
  }
  const { name, flowers, interval, hidden } = camera;
  const settings = { name, flowers, interval, hidden, start: run.start ?? camera.start };
  return { id: run.id, camera: settings, review: run.review, first: run.first || !!run.start };
}
