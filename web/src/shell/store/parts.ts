/**
 * Named byte strings that belong to a row of any table, and go into backups with it. Change the
 * row's `changed` whenever its parts change: a restored row that is the later brings all its own.
 */
import { db } from "./db";

export type Bytes = Uint8Array<ArrayBuffer>;

/** A name that sorts by its number. */
export const numbered = (kind: string, number: number) =>
  `${kind}/${String(number).padStart(8, "0")}`;

export const putPart = (owner: string, name: string, bytes: Bytes) =>
  db.parts.put({ owner, name, bytes });

export const getPart = async (owner: string, name: string) =>
  (await db.parts.get([owner, name]))?.bytes;

/** Those whose name begins with `prefix`, by name. A Dexie collection: `toArray`, `delete`, … */
export const partsOf = (owner: string, prefix = "") =>
  db.parts.where("[owner+name]").between([owner, prefix], [owner, `${prefix}\uffff`]);
