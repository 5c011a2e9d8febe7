/** A colony has wings, recordings of its entrance, or both. */
import { db } from "./db";
import { fresh } from "./identity";
import type { ColonyRow } from "./schema";

export const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** The colonies that have recordings or an entrance. */
export async function hiveIds(): Promise<Set<string>> {
  const keys = [db.recordings, db.entrances].map((table) => table.orderBy("colonyId").keys());
  return new Set((await Promise.all(keys)).flat() as string[]);
}

export function newColony(name: string, like?: ColonyRow): ColonyRow {
  return { caste: "worker", apiary: "", date: "", ...like, ...fresh(), name, queen: "", notes: "" };
}
