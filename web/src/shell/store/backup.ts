/** All records as one zip file, written and read a piece at a time. */
import * as v from "valibot";
import { InputError } from "../../runtime/errors";
import { atomically, db, isFull } from "./db";
import { partsOf } from "./parts";
import { FORMAT, ROWS, type Rows } from "./schema";
import { unzip, zipInto } from "./zip";

const MANIFEST = "beelens.json";
const ROWS_PER_PAGE = 500;
const IMAGES_PER_WRITE = 100;
const PARTS_PER_READ = 50;
const PART = /^parts\/([^/]+)\/(.+)$/;

type TableName = keyof typeof ROWS;
type Tables = { [Name in TableName]: Rows[Name][] };
type Row = { id: string; changed: number };
const TABLES = Object.keys(ROWS) as TableName[];
const manifest = v.object({ format: v.number(), entries: v.array(v.string()) });

const encoded = (value: unknown) => new TextEncoder().encode(JSON.stringify(value));

const imageIds = ({ sheets, wings }: Tables) =>
  [...sheets.filter((sheet) => sheet.preview), ...wings.filter((wing) => wing.crop)].map(
    (row) => row.id,
  );

export async function writeBackup(target: WritableStream): Promise<void> {
  // In one transaction, so that a run that is going on adds no part that its row does not know of.
  const [rows, parts] = await db.transaction("r", [...TABLES, "parts"], () =>
    Promise.all([
      Promise.all(TABLES.map((name) => db.table(name).toArray())),
      db.parts.toCollection().primaryKeys(),
    ]),
  );
  const tables = Object.fromEntries(TABLES.map((name, i) => [name, rows[i]])) as Tables;
  const zip = zipInto(target);
  const entries: string[] = [];
  const add = (name: string, bytes: Uint8Array) => {
    entries.push(name);
    return zip.add(name, bytes);
  };
  for (const name of TABLES) {
    for (let at = 0; at < tables[name].length; at += ROWS_PER_PAGE) {
      await add(`${name}/${at}.json`, encoded(tables[name].slice(at, at + ROWS_PER_PAGE)));
    }
  }
  for (const id of imageIds(tables)) {
    const image = await db.images.get(id);
    if (image) await add(`images/${id}.jpg`, new Uint8Array(image.jpeg));
  }
  for (let at = 0; at < parts.length; at += PARTS_PER_READ) {
    for (const part of await db.parts.bulkGet(parts.slice(at, at + PARTS_PER_READ))) {
      if (part) await add(`parts/${part.owner}/${part.name}`, part.bytes);
    }
  }
  await zip.add(MANIFEST, encoded({ format: FORMAT, entries }));
  await zip.close();
}

async function openBackup(file: Blob) {
  const bytes = await unzip(file);
  const json = async (name: string) => JSON.parse(new TextDecoder().decode(await bytes(name)));
  const { format, entries } = v.parse(manifest, await json(MANIFEST));
  if (format > FORMAT) throw new InputError("it was made by a newer beelens. Update the app first");
  // A backup of format 1 only lacks the later tables.
  const tables = Object.fromEntries(TABLES.map((name) => [name, [] as Row[]])) as Tables;
  for (const name of TABLES) {
    for (const page of entries.filter((entry) => entry.startsWith(`${name}/`))) {
      tables[name].push(...(v.parse(v.array(ROWS[name]), await json(page)) as never[]));
    }
  }
  const known = new Set([...tables.colonies, ...tables.sheets].map((row) => row.id));
  if (!tables.wings.every((wing) => known.has(wing.colonyId) && known.has(wing.sheetId))) {
    throw new Error("a wing has no colony");
  }
  if (!tables.recordings.every((row) => known.has(row.colonyId))) {
    throw new Error("a recording has no colony");
  }
  const parts = new Map<string, string[]>();
  for (const [entry, owner, name] of entries
    .map((entry) => PART.exec(entry))
    .filter((found) => !!found)) {
    // Reading checks it. They are too many to keep until they are written.
    await bytes(entry);
    (parts.get(owner) ?? parts.set(owner, []).get(owner))?.push(name);
  }
  const listed = new Set(entries);
  const images = imageIds(tables).filter((id) => listed.has(`images/${id}.jpg`));
  return { tables, images, parts, bytes };
}

type Backup = Awaited<ReturnType<typeof openBackup>>;

async function later(name: TableName, rows: Row[]): Promise<Row[]> {
  const present = await db.table(name).bulkGet(rows.map((row) => row.id));
  return rows.filter((row, i) => !(present[i]?.changed >= row.changed));
}

function mergeRows({ tables, parts }: Backup) {
  return atomically(async () => {
    for (const name of TABLES) {
      const bare = (tables[name] as Row[]).filter((row) => !parts.has(row.id));
      await db.table(name).bulkPut(await later(name, bare));
    }
    await db.summaries.clear();
  });
}

/** A row that has parts is written with them, in a transaction of its own. */
async function mergeParts({ tables, parts, bytes }: Backup) {
  for (const table of TABLES) {
    const owners = (tables[table] as Row[]).filter((row) => parts.has(row.id));
    for (const row of await later(table, owners)) {
      const [owner, read] = [row.id, [] as Parameters<typeof db.parts.add>[0][]];
      for (const name of parts.get(owner) ?? []) {
        read.push({ owner, name, bytes: new Uint8Array(await bytes(`parts/${owner}/${name}`)) });
      }
      await atomically(async () => {
        await partsOf(owner).delete();
        await Promise.all([db.parts.bulkAdd(read), db.table(table).put(row)]);
      });
    }
  }
}

/**
 * Adds a backup's records, and keeps whichever copy of a record is the later. Returns the
 * backup's rows. Images are too many for one transaction, so they go first, unseen until the rows
 * that refer to them follow, and are taken out again on a failure.
 */
export async function restoreBackup(file: Blob): Promise<Tables> {
  const added: string[] = [];
  try {
    const backup = await openBackup(file);
    const { images } = backup;
    const jpeg = (id: string) => backup.bytes(`images/${id}.jpg`);
    const present = new Set(await db.images.toCollection().primaryKeys());
    for (let at = 0; at < images.length; at += IMAGES_PER_WRITE) {
      const ids = images.slice(at, at + IMAGES_PER_WRITE);
      const read = await Promise.all(ids.map(async (id) => ({ id, jpeg: await jpeg(id) })));
      const wanted = read.filter((image) => !present.has(image.id));
      added.push(...wanted.map((image) => image.id));
      await db.images.bulkPut(wanted);
    }
    await mergeRows(backup);
    added.length = 0;
    await mergeParts(backup);
    return backup.tables;
  } catch (error) {
    await db.images.bulkDelete(added);
    if (error instanceof InputError) throw error;
    // Only a name and a message cross to the page, and Dexie may hold the cause deeper.
    if (isFull(error)) throw new Error("the storage quota is used up");
    throw new InputError(
      `it is damaged, or is no beelens backup (${(error as Error).message}). Nothing was changed`,
    );
  }
}
