/** What the rows of every job have in common. */
import * as v from "valibot";

/** `changed` is in milliseconds since 1970. Of two copies of a row, the later wins. */
export const identity = { id: v.pipe(v.string(), v.uuid()), changed: v.number() };
export const pair = v.strictTuple([v.number(), v.number()]);
export const unknowable = v.nullable(v.number());

export const fresh = () => ({ id: crypto.randomUUID() as string, changed: Date.now() });
