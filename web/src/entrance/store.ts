/** Every change to recordings and to pictures of entrances. Each is one transaction. */
import { newColony } from "../shell/store/colonies";
import { atomically, db } from "../shell/store/db";
import type { RecordingRow } from "../shell/store/entrance";
import { fresh } from "../shell/store/identity";
import { type Bytes, numbered, partsOf, putPart } from "../shell/store/parts";
import type { Looked, Watching } from "./types";

export const DEFAULT_COLONY = "My hive";

/** Of colonies that share the name, one that has recordings is preferred. */
async function colonyNamed(given: string): Promise<string> {
  const name = given.trim() || DEFAULT_COLONY;
  const named = await db.colonies.filter((colony) => colony.name === name).primaryKeys();
  const filmed = await db.recordings.where("colonyId").anyOf(named).first();
  return filmed?.colonyId ?? named[0] ?? db.colonies.add(newColony(name));
}

async function dropIfBare(colonyId: string) {
  const held = await Promise.all(
    [db.recordings, db.wings].map((table) => table.where({ colonyId }).count()),
  );
  if (!held.some(Boolean))
    await Promise.all([db.colonies.delete(colonyId), db.summaries.delete(colonyId)]);
}

export function addRecording(
  id: string,
  colony: string,
  fingerprint: string,
  { source, picture, time }: NonNullable<Watching["opened"]>,
) {
  return atomically(async () => {
    await db.recordings.add({
      ...{ ...fresh(), id, colonyId: await colonyNamed(colony), source, fingerprint },
      layout: { entrance: null, ramp: null, zones: [] },
      ...{ chunks: 0, reached: 0, pictureTime: time },
      ...{ finished: false, problem: "", entered: null, left: null },
    });
    await putPart(id, "picture", picture);
  });
}

export function changeRecording(id: string, change: (row: RecordingRow) => unknown) {
  return atomically(async () => {
    const row = await db.recordings.get(id);
    if (!row) throw new Error("the recording has been deleted");
    await change(row);
    await db.recordings.put({ ...row, changed: Date.now() });
  });
}

export const addChunk = (id: string, bytes: Bytes, end: number) =>
  changeRecording(id, (row) => {
    row.reached = end;
    return putPart(id, numbered("chunk", row.chunks++), bytes);
  });

export async function chunksOf(id: string, first: number, end: number): Promise<Bytes[]> {
  const names = Array.from({ length: end - first }, (_, i) => numbered("chunk", first + i));
  const parts = await db.parts.bulkGet(names.map((name): [string, string] => [id, name]));
  if (parts.includes(undefined)) throw new Error("some of the recording's tracks are missing");
  return parts.map((part) => part?.bytes as Bytes);
}

export function moveRecording(id: string, colony: string) {
  return atomically(async () => {
    const before = await db.recordings.get(id);
    await changeRecording(id, async (row) => {
      row.colonyId = await colonyNamed(colony);
    });
    if (before) await dropIfBare(before.colonyId);
  });
}

export function deleteRecording({ id, colonyId }: RecordingRow) {
  return atomically(async () => {
    await Promise.all([db.recordings.delete(id), partsOf(id).delete()]);
    await dropIfBare(colonyId);
  });
}

/** The latest first. Those without a start time go by when they were counted. */
export function byTime(rows: RecordingRow[]): RecordingRow[] {
  const time = ({ source, changed }: RecordingRow) =>
    source.started ? Date.parse(source.started) : changed;
  return rows.toSorted((a, b) => time(b) - time(a));
}

export async function summariesOf(colonyId: string, except?: string): Promise<Bytes[]> {
  const ids = (await db.recordings.where({ colonyId }).primaryKeys()).filter((id) => id !== except);
  const parts = await db.parts.bulkGet(ids.map((id): [string, string] => [id, "summary"]));
  return parts.flatMap((part) => (part ? [part.bytes] : []));
}

export function addStill(
  path: string,
  fingerprint: string,
  { picture, ...found }: NonNullable<Looked["still"]>,
) {
  return atomically(async () => {
    const id = await db.stills.add({ ...fresh(), path, fingerprint, ...found, checked: false });
    await putPart(id, "picture", picture);
    return id;
  });
}

export const deleteStills = (ids: string[]) =>
  atomically(() =>
    Promise.all([db.stills.bulkDelete(ids), ...ids.map((id) => partsOf(id).delete())]),
  );
