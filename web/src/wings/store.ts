/** Every change to colonies and wings. Each is one transaction, and touches only what it names. */
import * as v from "valibot";
import type { Reported } from "../runtime/engine";
import { byName, hiveIds } from "../shell/store/colonies";
import { atomically, db } from "../shell/store/db";
import { rowsOf } from "../shell/store/fingerprint";
import { fresh } from "../shell/store/identity";
import { putPart } from "../shell/store/parts";
import {
  type Affine,
  type ColonyDetails,
  type ColonyRow,
  type WingRow,
  wingRecord,
} from "../shell/store/schema";

type Reading = Reported<"wings.app.measuring.measure">;

/** Marks the colonies' cached summaries as out of date. */
const outdate = (colonyIds: Iterable<string>) =>
  db.summaries.bulkPut(
    [...new Set(colonyIds)].map((id) => ({ id, stamp: crypto.randomUUID(), summary: null })),
  );

/** All colonies but those that have only recordings of their entrance. */
export async function wingColonies(): Promise<ColonyRow[]> {
  const [colonies, bare] = await Promise.all([db.colonies.toArray(), hiveIds()]);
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

export const recordOf = (colony: ColonyRow, wings: WingRow[]) => ({
  ...colony,
  wings: wings.map((wing) => wing.record),
});

async function keepImage(id: string, kept: Reading["preview"]) {
  if (kept) await putPart(id, "picture", kept.jpeg);
  return kept && { size: kept.size, toPicture: kept.to_picture as Affine };
}

const dropImages = (ids: string[]) =>
  db.parts.bulkDelete(ids.map((id): [string, string] => [id, "picture"]));

/** A colony that has been deleted meanwhile is made again, so that no wing is left without one. */
export function addWings(
  sheetId: string,
  wings: Reading["wings"],
  colonyOf: (name: string) => ColonyRow,
) {
  return atomically(async () => {
    const colonies = new Set(wings.map(({ wing }) => colonyOf(wing.colony)));
    for (const colony of colonies)
      if (!(await db.colonies.get(colony.id))) await db.colonies.add(colony);
    const rows = await Promise.all(
      wings.map(async ({ wing, crop, outline }): Promise<WingRow> => {
        const record = v.parse(wingRecord, wing);
        const row = { ...fresh(), colonyId: colonyOf(wing.colony).id, sheetId, record, outline };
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
    const group = reading.wings[0]?.wing.colony ?? "";
    const sheet = {
      ...fresh(),
      path: reading.path,
      fingerprint,
      group,
      colonyId: group && colonyOf(group).id,
    };
    await db.sheets.add({ ...sheet, preview: await keepImage(sheet.id, reading.preview) });
    return { sheetId: sheet.id, wings: await addWings(sheet.id, reading.wings, colonyOf) };
  });
}

/** Where an earlier reading of the same file went, if its wings are still there. */
export async function readBefore(print: string) {
  for (const { id, colonyId } of await rowsOf(db.sheets, print)) {
    const wings = await db.wings.where({ sheetId: id }).count();
    if (wings) return { colony: await db.colonies.get(colonyId), single: wings === 1 };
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
      await Promise.all([db.sheets.delete(sheetId), dropImages([sheetId])]);
    }
  });
}

/** With its wings. A colony that has recordings stays, for them. */
export function deleteColony(id: string) {
  return atomically(async () => {
    const wings = await wingsOf(id);
    const ids = wings.map((wing) => wing.id);
    await Promise.all([db.wings.bulkDelete(ids), dropImages(ids), db.summaries.delete(id)]);
    if (!(await hiveIds()).has(id)) await db.colonies.delete(id);
    await dropEmptySheets(wings.map((wing) => wing.sheetId));
  });
}
