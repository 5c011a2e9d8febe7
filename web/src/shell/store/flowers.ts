/** The flower job's part of the stored format. */
import * as v from "valibot";
import { identity, pair, unknowable } from "./identity";

export const STATUSES = ["found", "unsure", "confirmed", "added", "not a bee", "no visit"] as const;

const review = v.object({
  decided: v.array(
    v.object({
      first: v.number(),
      last: v.number(),
      x: v.number(),
      y: v.number(),
      seen: v.array(v.number()),
      status: v.picklist(STATUSES),
      species: v.string(),
    }),
  ),
  checks: v.array(v.object({ first: v.number(), missed: v.boolean() })),
});

export const FLOWER_ROWS = {
  flowerCameras: v.object({
    ...identity,
    name: v.string(),
    /** Of the pictures that the outlines were drawn on. */
    size: pair,
    flowers: v.array(v.object({ name: v.string(), outline: v.array(pair) })),
    interval: unknowable,
    start: v.nullable(v.string()),
    hidden: v.number(),
  }),
  /** Its parts are `recording`, `backdrop`, and by first frame `part/…` and `sheet/…`. */
  flowerRuns: v.object({
    ...identity,
    cameraId: v.string(),
    name: v.string(),
    /** These tell the same footage, and the same result of the command line, when chosen again. */
    fingerprint: v.string(),
    result: v.string(),
    day: v.string(),
    size: pair,
    frames: v.number(),
    /** Whether its frames have times of their own. If not, it may have a start of its own. */
    stamped: v.boolean(),
    start: v.nullable(v.string()),
    /** Whether the camera's start is this recording's. */
    first: v.boolean(),
    /** The frames that have been looked through. */
    done: v.number(),
    beeSize: unknowable,
    review,
  }),
};

/** Dexie's: the key, and then the fields to look rows up by. */
export const FLOWER_INDEXES: Record<keyof typeof FLOWER_ROWS, string> = {
  flowerCameras: "id, name",
  flowerRuns: "id, cameraId, fingerprint, result",
};

export type CameraRow = v.InferOutput<typeof FLOWER_ROWS.flowerCameras>;
export type RunRow = v.InferOutput<typeof FLOWER_ROWS.flowerRuns>;
export type Review = RunRow["review"];
