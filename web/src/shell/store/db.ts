/** The database in IndexedDB. */
import Dexie, { type Table } from "dexie";
import type { Summary } from "../../runtime/types";
import { ENTRANCE_INDEXES } from "./entrance";
import { FLOWER_INDEXES } from "./flowers";
import { FORMAT, type Rows, type SettingRow, type Settings } from "./schema";

type Tables = { [Name in keyof Rows]: Table<Rows[Name], string> };

export const db = new Dexie("beelens", { cache: "disabled" }) as Dexie &
  Tables & {
    parts: Table<{ owner: string; name: string; bytes: Uint8Array<ArrayBuffer> }, [string, string]>;
    images: Table<{ id: string; jpeg: ArrayBuffer }, string>;
    /** A cache that any change to a colony's wings empties. `stamp` names all else that it rests on. */
    summaries: Table<{ id: string; stamp: string; summary: Summary | null }, string>;
  };

db.version(1).stores({
  colonies: "id",
  sheets: "id, fingerprint",
  wings: "id, colonyId, sheetId",
  settings: "id",
  images: "id",
  summaries: "id",
});
// Format 2 only adds tables.
db.version(FORMAT).stores({
  parts: "[owner+name]",
  models: "id",
  ...ENTRANCE_INDEXES,
  ...FLOWER_INDEXES,
});

/** All of it is saved, or none. */
export const atomically = <T>(work: () => Promise<T>) => db.transaction("rw", db.tables, work);

export async function readSettings(): Promise<Settings> {
  const rows = await db.settings.toArray();
  return {
    standard: null,
    edited: [],
    classifiers: [],
    ...Object.fromEntries(rows.map((row) => [row.id, row.value])),
  };
}

export function changeSetting<Id extends keyof Settings>(
  id: Id,
  change: (old: Settings[Id]) => Settings[Id],
) {
  return atomically(async () => {
    const value = change((await readSettings())[id]);
    await db.settings.put({ id, changed: Date.now(), value } as SettingRow);
  });
}

export const wipe = () => atomically(() => Promise.all(db.tables.map((table) => table.clear())));

export const isFull = (error: unknown) =>
  error instanceof Error &&
  /quota/i.test(`${error.name} ${error.message} ${(error as { inner?: Error }).inner?.name}`);
