/** The entrance job's part of the stored format. */
import * as v from "valibot";
import { identity, type Old, pair, unknowable } from "./identity";

const outline = v.nullable(v.array(pair));

/** As `Layout` in `beelens/entrance/zones.py`. What is null is left to beelens to find. */
const layout = v.object({
  entrance: outline,
  ramp: outline,
  zones: v.array(v.object({ name: v.string(), points: v.array(pair) })),
});

/** As `Source` in `beelens/entrance`. */
const source = v.object({
  file: v.string(),
  size: pair,
  duration: unknowable,
  started: v.nullable(v.string()),
  model: v.string(),
  sha256: v.string(),
});

/** A row of `Bees.rows`. */
const bee = v.pipe(v.array(unknowable), v.length(11));

export const ENTRANCE_ROWS = {
  /** Its parts are `chunk/<n>`, `picture` (a JPEG of a frame) and `summary` (summary.json). */
  recordings: v.object({
    ...identity,
    colonyId: v.string(),
    source,
    /** The video file's. The camera has none. */
    fingerprint: v.string(),
    layout,
    /** How many chunks are stored, the seconds that they reach, and those of the picture. */
    chunks: v.number(),
    reached: v.number(),
    pictureTime: v.number(),
    finished: v.boolean(),
    problem: v.string(),
    entered: unknowable,
    left: unknowable,
  }),
  /** A picture of an entrance. Its part `picture` is a JPEG of it. */
  stills: v.object({
    ...identity,
    path: v.string(),
    fingerprint: v.string(),
    size: pair,
    model: v.string(),
    bees: v.array(bee),
    ramp: outline,
    /** The user has changed it, or has said that it is right. */
    checked: v.boolean(),
  }),
};

export const ENTRANCE_INDEXES = {
  recordings: "id, colonyId, fingerprint",
  stills: "id, fingerprint",
};

/** From format 2. Ids that it makes must be the same each time. */
export function upgradeEntrance(_: Old): void {}

export type Layout = v.InferOutput<typeof layout>;
export type Source = v.InferOutput<typeof source>;
export type BeeRow = v.InferOutput<typeof bee>;
export type RecordingRow = v.InferOutput<typeof ENTRANCE_ROWS.recordings>;
export type StillRow = v.InferOutput<typeof ENTRANCE_ROWS.stills>;
