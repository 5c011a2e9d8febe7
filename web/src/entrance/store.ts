/** Every change to hives, recordings and pictures of entrances. Each is one transaction. */
import type { Reported } from "../runtime/engine";
import { hiveIds, newColony } from "../shell/store/colonies";
import { atomically, db } from "../shell/store/db";
import type { Layout, RecordingRow } from "../shell/store/entrance";
import { fresh } from "../shell/store/identity";
import { type Bytes, getPart, numbered, partsOf, putPart } from "../shell/store/parts";
import type { Affine } from "../shell/store/schema";

export const DEFAULT_COLONY = "My hive";
export const UNMARKED: Layout = { entrance: null, ramp: null, zones: [] };

/** Of colonies that share the name, one that is a hive already is preferred. */
export async function hiveNamed(name: string): Promise<string | undefined> {
  const hives = await hiveIds();
  const named = await db.colonies.filter((colony) => colony.name === name).primaryKeys();
  return named.find((id) => hives.has(id)) ?? named[0];
}

async function hiveFor(given: string): Promise<string> {
  const name = given.trim() || DEFAULT_COLONY;
  return (await hiveNamed(name)) ?? db.colonies.add(newColony(name));
}

async function dropIfBare(colonyId: string) {
  if ((await hiveIds()).has(colonyId)) return;
  await partsOf(colonyId).delete();
  if (await db.wings.where({ colonyId }).count()) return;
  await Promise.all([db.colonies.delete(colonyId), db.summaries.delete(colonyId)]);
}

/** Those without a start time go by when they were counted. */
export const timeOf = ({ source, changed }: RecordingRow) =>
  source.started ? Date.parse(source.started) : changed;

export const latestFirst = (rows: RecordingRow[]) => rows.toSorted((a, b) => timeOf(b) - timeOf(a));

type Opened = Pick<RecordingRow, "source" | "clips" | "notes" | "pictureTime">;

export const addRecording = (colony: string, opened: Opened, picture: Bytes) =>
  atomically(async () => {
    const id = await db.recordings.add({
      ...{ ...fresh(), ...opened, colonyId: await hiveFor(colony) },
      ...{ fingerprint: opened.clips[0]?.fingerprint ?? "", layout: UNMARKED, follows: "" },
      ...{
        chunks: 0,
        reached: 0,
        finished: false,
        problem: "",
        entered: null,
        left: null,
        ranges: [],
      },
    });
    await putPart(id, "picture", picture);
    return id;
  });

/** The entrance that was confirmed on it keeps its hive and its time. */
export const changeRecording = (id: string, change: (row: RecordingRow) => unknown) =>
  atomically(async () => {
    const row = await db.recordings.get(id);
    if (!row) throw new Error("the recording has been deleted");
    const [from, started] = [row.colonyId, row.source.started];
    await change(row);
    const [{ colonyId }, changed] = [row, Date.now()];
    await db.recordings.put({ ...row, changed });
    if (colonyId === from && row.source.started === started) return;
    await db.entrances.where({ recordingId: id }).modify({ colonyId, changed, time: timeOf(row) });
    await dropIfBare(from);
  });

export const moveRecording = (id: string, colony: string) =>
  changeRecording(id, async (row) => Object.assign(row, { colonyId: await hiveFor(colony) }));

/** So that no list shows a count that was made at another entrance. */
export function setLayout(row: RecordingRow, layout: Layout) {
  Object.assign(row, { layout, entered: null, left: null, ranges: [] });
  return db.parts.delete([row.id, "summary"]);
}

/** The user's word on a recording's entrance and zones, which its hive keeps. */
export const confirmLayout = (id: string, drift: Affine, layout: Layout) =>
  changeRecording(id, async (row) => {
    await setLayout(Object.assign(row, { follows: null }), layout);
    const { colonyId, source } = row;
    const before = await db.entrances.get({ recordingId: id });
    const kept = before ?? { ...fresh(), recordingId: id, time: timeOf(row), size: source.size };
    await db.entrances.put({ ...kept, colonyId, layout, drift, changed: Date.now() });
    if (!before) await putPart(kept.id, "picture", (await getPart(id, "picture")) as Bytes);
  });

export const addChunk = (id: string, bytes: Bytes, end: number, calibration: Bytes | null) =>
  changeRecording(id, async (row) => {
    row.reached = end;
    await putPart(id, numbered("chunk", row.chunks++), bytes);
    if (calibration) await putPart(row.colonyId, "calibration", calibration);
  });

export async function chunksOf(id: string, first: number, end: number): Promise<Bytes[]> {
  const names = Array.from({ length: end - first }, (_, i) => numbered("chunk", first + i));
  const parts = await db.parts.bulkGet(names.map((name): [string, string] => [id, name]));
  if (parts.includes(undefined)) throw new Error("some of the recording's tracks are missing");
  return parts.map((part) => part?.bytes as Bytes);
}

export async function summariesOf(colonyId: string, except?: string): Promise<Bytes[]> {
  const ids = (await db.recordings.where({ colonyId }).primaryKeys()).filter((id) => id !== except);
  const parts = await db.parts.bulkGet(ids.map((id): [string, string] => [id, "summary"]));
  return parts.flatMap((part) => (part ? [part.bytes] : []));
}

export const deleteRows = (table: "recordings" | "entrances" | "stills", ids: string[]) =>
  atomically(() =>
    Promise.all([db[table].bulkDelete(ids), ...ids.map((id) => partsOf(id).delete())]),
  );

/** Its hive keeps the entrance. */
export const deleteRecording = ({ id, colonyId }: RecordingRow) =>
  atomically(() => deleteRows("recordings", [id]).then(() => dropIfBare(colonyId)));

/** A colony that has wings stays, for them. */
export const deleteHive = (colonyId: string) =>
  atomically(async () => {
    for (const table of ["recordings", "entrances"] as const)
      await deleteRows(table, await db[table].where({ colonyId }).primaryKeys());
    await dropIfBare(colonyId);
  });

type Still = NonNullable<Reported<"entrance.app.stills.look">["still"]>;

export const addStill = (path: string, fingerprint: string, { picture, ...found }: Still) =>
  atomically(async () => {
    const id = await db.stills.add({ ...fresh(), path, fingerprint, ...found, checked: false });
    await putPart(id, "picture", picture);
    return id;
  });
