/** All records as one zip file, written and read a piece at a time. */
import * as v from "valibot";
import { InputError } from "../../runtime/errors";
import { atomically, db, isFull } from "./db";
import { groupBy, type Old, type Part } from "./identity";
import { partsOf } from "./parts";
import { FORMAT, ROWS, TABLES, type Tables } from "./schema";
import { joinTwins } from "./twins";
import { upgrade } from "./upgrade";
import { unzip, zipInto } from "./zip";

const MANIFEST = "beelens.json";
const ROWS_PER_PAGE = 500;
const PARTS_AT_ONCE = 50;
/** Before format 3, a wing's or sheet's picture was under `images`. */
const PART = /^(?:parts\/([^/]+)\/(.+)|images\/(.+)\.jpg)$/;

const manifest = v.object({ format: v.number(), entries: v.array(v.string()) });
const encoded = (value: unknown) => new TextEncoder().encode(JSON.stringify(value));
const inPages = <T>(all: T[], size: number) =>
  Array.from({ length: Math.ceil(all.length / size) }, (_, i) =>
    all.slice(i * size, (i + 1) * size),
  );

async function storedRows() {
  const rows = await Promise.all(TABLES.map((name) => db.table(name).toArray()));
  return Object.fromEntries(TABLES.map((name, i) => [name, rows[i]])) as Tables;
}

export async function writeBackup(target: WritableStream): Promise<void> {
  // In one transaction, so that a run that is going on adds no part that its row does not know of.
  const [tables, parts, images] = await db.transaction("r", db.tables, () =>
    Promise.all([
      storedRows(),
      db.parts.toCollection().primaryKeys(),
      db.images.toCollection().primaryKeys(),
    ]),
  );
  const [zip, entries] = [zipInto(target), [] as string[]];
  const add = (name: string, bytes: Uint8Array) => {
    entries.push(name);
    return zip.add(name, bytes);
  };
  for (const name of TABLES) {
    for (const [i, page] of inPages<unknown>(tables[name], ROWS_PER_PAGE).entries())
      await add(`${name}/${i * ROWS_PER_PAGE}.json`, encoded(page));
  }
  for (const keys of inPages(parts, PARTS_AT_ONCE)) {
    for (const part of await db.parts.bulkGet(keys))
      if (part) await add(`parts/${part.owner}/${part.name}`, part.bytes);
  }
  for (const id of images) {
    const image = await db.images.get(id);
    if (image) await add(`images/${id}.jpg`, new Uint8Array(image.jpeg));
  }
  await zip.add(MANIFEST, encoded({ format: FORMAT, entries }));
  await zip.close();
}

interface Entry {
  owner: string;
  name: string;
  read(): Promise<Part["bytes"]>;
}

async function openBackup(file: Blob) {
  const bytes = await unzip(file);
  const json = async (name: string) => JSON.parse(new TextDecoder().decode(await bytes(name)));
  const { format, entries } = v.parse(manifest, await json(MANIFEST));
  if (format > FORMAT) throw new InputError("it was made by a newer beelens. Update the app first");
  const rows: Old = {};
  for (const name of TABLES) {
    const pages = entries.filter((entry) => entry.startsWith(`${name}/`));
    rows[name] = (await Promise.all(pages.map(json))).flat();
  }
  const parts = (format < FORMAT ? upgrade(rows) : []).map(
    ({ bytes, ...key }): Entry => ({ ...key, read: async () => bytes }),
  );
  for (const found of entries.map((entry) => PART.exec(entry)).filter((found) => !!found)) {
    const [entry, owner = found[3], name = "picture"] = found;
    parts.push({ owner, name, read: async () => new Uint8Array(await bytes(entry)) });
  }
  for (const name of TABLES) rows[name] = v.parse(v.array(ROWS[name]), rows[name]);
  const tables = rows as Tables;
  const { colonies, sheets, flowerCameras, wings, recordings, flowerRuns } = tables;
  const known = new Set([...colonies, ...sheets, ...flowerCameras].map((row) => row.id));
  const needed = [
    ...wings.flatMap((wing) => [wing.colonyId, wing.sheetId]),
    ...[...recordings, ...tables.entrances].map((row) => row.colonyId),
    ...flowerRuns.map((row) => row.cameraId),
  ];
  if (!needed.every((id) => known.has(id))) throw new Error("a record has no colony or camera");
  return { tables, parts };
}

const read = (entries: Entry[]) =>
  Promise.all(entries.map(async ({ read, ...key }) => ({ ...key, bytes: await read() })));

/**
 * Adds a backup's records, and keeps whichever copy of a record is the later. Gives the backup's
 * rows. Parts are too many for one transaction. Those of new rows go first, unseen until the rows
 * follow, and are taken out again on a failure. A row that is replaced goes with its own.
 */
export async function restoreBackup(file: Blob): Promise<Tables> {
  let unseen: Entry[] = [];
  try {
    const [{ tables, parts }, ours] = [await openBackup(file), await storedRows()];
    const ids = joinTwins(tables, ours);
    for (const part of parts) part.owner = ids.get(part.owner) ?? part.owner;
    const byOwner = groupBy(parts, (part) => part.owner);
    const here = new Map(TABLES.flatMap((name) => ours[name].map((row) => [row.id, row.changed])));
    const later = TABLES.flatMap((name) => tables[name].map((row) => ({ name, row }))).filter(
      ({ row }) => row.changed > (here.get(row.id) ?? -1),
    );
    const replacing = ({ row }: (typeof later)[number]) => here.has(row.id) && byOwner.has(row.id);

    unseen = later.flatMap(({ row }) => (here.has(row.id) ? [] : (byOwner.get(row.id) ?? [])));
    for (const page of inPages(unseen, PARTS_AT_ONCE)) await db.parts.bulkPut(await read(page));
    // Reading checks them. They are too many to keep until they are written.
    for (const part of parts) if (here.has(part.owner)) await part.read();
    await atomically(async () => {
      for (const name of TABLES) {
        const own = later.filter((one) => one.name === name && !replacing(one));
        await db.table(name).bulkPut(own.map(({ row }) => row));
      }
      await db.summaries.clear();
    });
    unseen = [];
    for (const { name, row } of later.filter(replacing)) {
      const own = await read(byOwner.get(row.id) ?? []);
      await atomically(async () => {
        await Promise.all([partsOf(row.id).delete(), db.summaries.clear()]);
        await Promise.all([db.parts.bulkAdd(own), db.table(name).put(row)]);
      });
    }
    return tables;
  } catch (error) {
    await db.parts.bulkDelete(unseen.map(({ owner, name }): [string, string] => [owner, name]));
    if (error instanceof InputError) throw error;
    // Only a name and a message cross to the page, and Dexie may hold the cause deeper.
    if (isFull(error)) throw new Error("the storage quota is used up");
    throw new InputError(
      `it is damaged, or is no beelens backup (${(error as Error).message}). Nothing was changed`,
    );
  }
}
