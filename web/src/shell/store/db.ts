/** The database in IndexedDB. */
import Dexie, { type Table } from "dexie";
import type { Result } from "../../runtime/engine";
import { ENTRANCE_INDEXES, type FilmPiece } from "./entrance";
import { FLOWER_INDEXES } from "./flowers";
import type { Old, Part } from "./identity";
import { FORMAT, type Rows, type SettingRow, type Settings, TABLES } from "./schema";
import { upgrade } from "./upgrade";

const IMAGES_AT_ONCE = 100;

type Tables = { [Name in keyof Rows]: Table<Rows[Name], string> };

export const db = new Dexie("beelens", { cache: "disabled" }) as Dexie &
  Tables & {
    parts: Table<Part, [string, string]>;
    films: Table<FilmPiece, [string, number]>;
    /** Empty, once its pictures from before format 3 have become parts. */
    images: Table<{ id: string; jpeg: ArrayBuffer }, string>;
    /** A cache that any change to a colony's wings empties. `stamp` names all else that it rests on. */
    summaries: Table<
      { id: string; stamp: string; summary: Result<"wings.app.calls.summary"> | null },
      string
    >;
  };

db.version(1).stores({
  colonies: "id",
  sheets: "id, fingerprint",
  wings: "id, colonyId, sheetId",
  settings: "id",
  images: "id",
  summaries: "id",
});
db.version(FORMAT)
  .stores({ parts: "[owner+name]", models: "id", ...ENTRANCE_INDEXES, ...FLOWER_INDEXES })
  // One transaction: if it is interrupted, the database is as it was.
  .upgrade(async (old) => {
    const rows: Old = {};
    for (const name of TABLES) rows[name] = await old.table(name).toArray();
    await old.table("parts").bulkPut(upgrade(rows));
    for (const name of TABLES) await old.table(name).bulkPut(rows[name]);
  });

/** A few at a time, since all at once would need their space twice. Queries wait for this. */
async function moveImages(own: Dexie): Promise<void> {
  const [images, parts] = [own.table("images"), own.table("parts")];
  while (await images.count()) {
    await own.transaction("rw", images, parts, async () => {
      const some = await images.limit(IMAGES_AT_ONCE).toArray();
      await images.bulkDelete(some.map(({ id }) => id));
      await parts.bulkPut(
        some.map(({ id, jpeg }) => ({ owner: id, name: "picture", bytes: new Uint8Array(jpeg) })),
      );
    });
  }
}
// On a full disk the rest waits for the next visit, and still goes into backups.
db.on("ready", (own) => moveImages(own).catch((error) => isFull(error) || Promise.reject(error)));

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
