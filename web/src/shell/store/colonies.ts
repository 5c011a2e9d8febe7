/** A colony has wings, recordings of its entrance, or both. */
import { fresh } from "./identity";
import type { ColonyRow } from "./schema";

export const byName = new Intl.Collator(undefined, { numeric: true }).compare;

export function newColony(name: string, like?: ColonyRow): ColonyRow {
  return { caste: "worker", apiary: "", date: "", ...like, ...fresh(), name, queen: "", notes: "" };
}
