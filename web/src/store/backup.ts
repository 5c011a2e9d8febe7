/** All records as one zip file, written and read a piece at a time. */
import * as v from "valibot";
import { InputError } from "../host/errors";
import { atomically, db, isFull } from "./db";
import { FORMAT, ROWS } from "./schema";
import { unzip, zipInto } from "./zip";

const MANIFEST = "beelens.json";
const ROWS_PER_PAGE = 500;
const IMAGES_PER_WRITE = 100;

type TableName = keyof typeof ROWS;
type Tables = { [Name in TableName]: v.InferOutput<(typeof ROWS)[Name]>[] };
const TABLES = Object.keys(ROWS) as TableName[];
const manifest = v.object({ format: v.number(), entries: v.array(v.string()) });

const encoded = (value: unknown) => new TextEncoder().encode(JSON.stringify(value));

const imageIds = ({ sheets, wings }: Tables) =>
  [...sheets.filter((sheet) => sheet.preview), ...wings.filter((wing) => wing.crop)].map(
    (row) => row.id,
  );

export async function writeBackup(target: WritableStream): Promise<void> {
  const rows = await db.transaction("r", TABLES, () =>
    Promise.all(TABLES.map((name) => db.table(name).toArray())),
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
  await zip.add(MANIFEST, encoded({ format: FORMAT, entries }));
  await zip.close();
}

async function openBackup(file: Blob) {
  const bytes = await unzip(file);
  const json = async (name: string) => JSON.parse(new TextDecoder().decode(await bytes(name)));
  const { format, entries } = v.parse(manifest, await json(MANIFEST));
  if (format > FORMAT) throw new InputError("it was made by a newer beelens. Update the app first");
  const tables = { colonies: [], sheets: [], wings: [], settings: [] } as Tables;
  for (const name of TABLES) {
    for (const page of entries.filter((entry) => entry.startsWith(`${name}/`))) {
      tables[name].push(...(v.parse(v.array(ROWS[name]), await json(page)) as never[]));
    }
  }
  const known = new Set([...tables.colonies, ...tables.sheets].map((row) => row.id));
  if (!tables.wings.every((wing) => known.has(wing.colonyId) && known.has(wing.sheetId))) {
    throw new Error("a wing has no colony");
  }
  const listed = new Set(entries);
  const images = imageIds(tables).filter((id) => listed.has(`images/${id}.jpg`));
  return { tables, images, jpeg: (id: string) => bytes(`images/${id}.jpg`) };
}

function merge(tables: Tables) {
  return atomically(async () => {
    for (const name of TABLES) {
      const rows: { id: string; changed: number }[] = tables[name];
      const present = await db.table(name).bulkGet(rows.map((row) => row.id));
      await db.table(name).bulkPut(rows.filter((row, i) => !(present[i]?.changed >= row.changed)));
    }
    await db.summaries.clear();
  });
}

/**
 * Adds a backup's records, and keeps whichever copy of a record is the later. Returns the number of
 * colonies in it. Images are too many for one transaction, so they go first, unseen until the rows
 * that refer to them follow, and are taken out again on a failure.
 */
export async function restoreBackup(file: Blob): Promise<number> {
  const added: string[] = [];
  try {
    const { tables, images, jpeg } = await openBackup(file);
    const present = new Set(await db.images.toCollection().primaryKeys());
    for (let at = 0; at < images.length; at += IMAGES_PER_WRITE) {
      const ids = images.slice(at, at + IMAGES_PER_WRITE);
      const read = await Promise.all(ids.map(async (id) => ({ id, jpeg: await jpeg(id) })));
      const wanted = read.filter((image) => !present.has(image.id));
      added.push(...wanted.map((image) => image.id));
      await db.images.bulkPut(wanted);
    }
    await merge(tables);
    return tables.colonies.length;
  } catch (error) {
    await db.images.bulkDelete(added);
    if (error instanceof InputError || isFull(error)) throw error;
    throw new InputError(
      `it is damaged, or is no beelens backup (${(error as Error).message}). Nothing was changed`,
    );
  }
}
