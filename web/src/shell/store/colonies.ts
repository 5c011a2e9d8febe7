/** Every change to colonies and wings. Each is one transaction, and touches only what it names. */
import type { ColonyRecord, Kept, Reading } from "../../runtime/types";
import { atomically, db } from "./db";
import { fresh } from "./identity";
import type { ColonyDetails, ColonyRow, WingRow } from "./schema";

export const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** Marks the colonies' cached summaries as out of date. */
export const outdate = (colonyIds: Iterable<string>) =>
  db.summaries.bulkPut(
    [...new Set(colonyIds)].map((id) => ({ id, stamp: crypto.randomUUID(), summary: null })),
  );

export function newColony(name: string, like?: ColonyRow): ColonyRow {
  return { caste: "worker", apiary: "", date: "", ...like, ...fresh(), name, queen: "", notes: "" };
}

/** All colonies but those that have only recordings of their entrance. */
export async function wingColonies(): Promise<ColonyRow[]> {
  const [colonies, filmed] = await Promise.all([
    db.colonies.toArray(),
    db.recordings.orderBy("colonyId").keys(),
  ]);
  const bare = new Set(filmed as string[]);
  for (const colonyId of bare)
    if (await db.wings.where({ colonyId }).count()) bare.delete(colonyId);
  return colonies.filter((colony) => !bare.has(colony.id));
}

export async function wingsOf(colonyId: string): Promise<WingRow[]> {
  const wings = await db.wings.where({ colonyId }).toArray();
  return wings.sort(
    ({ record: a, id }, { record: b, id: other }) =>
      byName(a.file, b.file) || a.number - b.number || byName(id, other),
  );
}

export const recordOf = (colony: ColonyRow, wings: WingRow[]): ColonyRecord => ({
  ...colony,
  wings: wings.map((wing) => wing.record),
});

async function keepImage(id: string, kept: Kept | null) {
  if (kept) await db.images.add({ id, jpeg: kept.jpeg });
  return kept && { size: kept.size, toPicture: kept.toPicture };
}

/** A colony that has been deleted meanwhile is made again, so that no wing is left without one. */
export function addWings(
  sheetId: string,
  wings: Reading["wings"],
  colonyOf: (name: string) => ColonyRow,
) {
  return atomically(async () => {
    const colonies = new Set(wings.map((wing) => colonyOf(wing.colony)));
    for (const colony of colonies)
      if (!(await db.colonies.get(colony.id))) await db.colonies.add(colony);
    const rows = await Promise.all(
      wings.map(async ({ colony, record, crop, outline }): Promise<WingRow> => {
        const row = { ...fresh(), colonyId: colonyOf(colony).id, sheetId, record, outline };
        return { ...row, original: record.landmarks, crop: await keepImage(row.id, crop) };
      }),
    );
    await db.wings.bulkAdd(rows);
    await outdate(rows.map((row) => row.colonyId));
    return rows;
  });
}

export function addSheet(
  reading: Reading,
  fingerprint: string,
  colonyOf: (name: string) => ColonyRow,
) {
  return atomically(async () => {
    const sheet = {
      ...fresh(),
      path: reading.path,
      fingerprint,
      group: reading.wings[0]?.colony ?? "",
    };
    await db.sheets.add({ ...sheet, preview: await keepImage(sheet.id, reading.preview) });
    return { sheetId: sheet.id, wings: await addWings(sheet.id, reading.wings, colonyOf) };
  });
}

/** Where an earlier reading of the same file went, if its wings are still there. */
export async function readBefore(fingerprint: string) {
  for (const sheet of await db.sheets.where({ fingerprint }).toArray()) {
    const wing = await db.wings.where({ sheetId: sheet.id }).first();
    const colony = wing && (await db.colonies.get(wing.colonyId));
    if (colony) return { group: sheet.group, colony };
  }
}

export function changeColony(id: string, details: Partial<ColonyDetails>) {
  return atomically(async () => {
    await db.colonies.update(id, { ...details, changed: Date.now() });
    await outdate([id]);
  });
}

export function changeWings(ids: string[], change: (wing: WingRow) => void) {
  return atomically(async () => {
    const wings = (await db.wings.bulkGet(ids)).filter((wing) => !!wing);
    const before = wings.map((wing) => wing.colonyId);
    for (const wing of wings) {
      change(wing);
      wing.changed = Date.now();
    }
    await db.wings.bulkPut(wings);
    await outdate([...before, ...wings.map((wing) => wing.colonyId)]);
  });
}

export function moveWings(ids: string[], to: ColonyRow) {
  return atomically(async () => {
    if (!(await db.colonies.get(to.id))) await db.colonies.add(to);
    await changeWings(ids, (wing) => {
      wing.colonyId = to.id;
    });
  });
}

/** Deletes those of the sheets that no wing refers to. */
export function dropEmptySheets(ids: Iterable<string>) {
  return atomically(async () => {
    for (const sheetId of new Set(ids)) {
      if (await db.wings.where({ sheetId }).count()) continue;
      await Promise.all([db.sheets.delete(sheetId), db.images.delete(sheetId)]);
    }
  });
}

/** With its wings. A colony that has recordings stays, for them. */
export function deleteColony(id: string) {
  return atomically(async () => {
    const wings = await wingsOf(id);
    const ids = wings.map((wing) => wing.id);
    await Promise.all([
      db.wings.bulkDelete(ids),
      db.images.bulkDelete(ids),
      db.summaries.delete(id),
    ]);
    if (!(await db.recordings.where({ colonyId: id }).count())) await db.colonies.delete(id);
    await dropEmptySheets(wings.map((wing) => wing.sheetId));
  });
}
