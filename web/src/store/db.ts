/** The database in IndexedDB. */
import Dexie, { type Table } from "dexie";
import type { Summary } from "../core/types";
import {
  type ColonyRow,
  FORMAT,
  type SettingRow,
  type Settings,
  type SheetRow,
  type WingRow,
} from "./schema";

export const db = new Dexie("beelens", { cache: "disabled" }) as Dexie & {
  colonies: Table<ColonyRow, string>;
  sheets: Table<SheetRow, string>;
  wings: Table<WingRow, string>;
  settings: Table<SettingRow, string>;
  images: Table<{ id: string; jpeg: ArrayBuffer }, string>;
  /** A cache that any change to a colony's wings empties. `stamp` names all else that it rests on. */
  summaries: Table<{ id: string; stamp: string; summary: Summary | null }, string>;
};

db.version(FORMAT).stores({
  colonies: "id",
  sheets: "id, fingerprint",
  wings: "id, colonyId, sheetId",
  settings: "id",
  images: "id",
  summaries: "id",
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
