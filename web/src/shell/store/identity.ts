/** What the rows of every job have in common. */
import * as v from "valibot";

/** `changed` is in milliseconds since 1970. Of two copies of a row, the later wins. */
export const identity = { id: v.pipe(v.string(), v.uuid()), changed: v.number() };
export const pair = v.strictTuple([v.number(), v.number()]);
export const unknowable = v.nullable(v.number());

/** A message as its code and values. Text is a file's own, or from before format 3. */
export const message = v.union([
  v.string(),
  v.object({ code: v.string(), values: v.record(v.string(), v.unknown()) }),
]);

export type Part = { owner: string; name: string; bytes: Uint8Array<ArrayBuffer> };
/** Rows of an earlier format, by table. */
// biome-ignore lint/suspicious/noExplicitAny: they are checked once they are upgraded
export type Old = Record<string, any[]>;

/** `Map.groupBy`, which Safari has only since 17.4. */
export function groupBy<Key, Row>(rows: Row[], key: (row: Row) => Key): Map<Key, Row[]> {
  const groups = new Map<Key, Row[]>();
  for (const row of rows)
    (groups.get(key(row)) ?? groups.set(key(row), []).get(key(row)))?.push(row);
  return groups;
}

export const fresh = () => ({ id: crypto.randomUUID() as string, changed: Date.now() });
