/** The flower job's part of the stored format. */
import * as v from "valibot";
import { identity, type Old, pair, unknowable } from "./identity";

const STATUSES = ["found", "unsure", "confirmed", "added", "not a bee", "no visit"] as const;

const review = v.object({
  decided: v.array(
    v.looseObject({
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
    /** The names that its footage came under. A rename leaves them. */
    known: v.array(v.string()),
    /** Of the pictures that the outlines were drawn on. */
    size: pair,
    flowers: v.array(v.object({ name: v.string(), outline: v.array(pair) })),
    /** For recordings that have none of their own. The start is a time of day. */
    interval: unknowable,
    start: v.nullable(v.string()),
    hidden: v.number(),
  }),
  /** Its parts are `recording`, `marks`, `backdrop`, and by first frame `part/…` and `sheet/…`. */
  flowerRuns: v.object({
    ...identity,
    cameraId: v.string(),
    name: v.string(),
    /** These tell the same footage, by its first file, and the same result of the command line, when chosen again. */
    fingerprint: v.string(),
    result: v.string(),
    day: v.string(),
    size: pair,
    frames: v.number(),
    /** Whether its frames have times of their own. If not, the user gives these. */
    stamped: v.boolean(),
    interval: unknowable,
    start: v.nullable(v.string()),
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

/** In format 2, a camera's start with a date was that of its `first` recording. */
export function upgradeFlowers({ flowerCameras, flowerRuns }: Old): void {
  for (const run of flowerRuns) {
    const { start } = flowerCameras.find((camera) => camera.id === run.cameraId);
    if (run.first && !run.stamped && start?.length > 10) run.start ??= start;
    // It began with the size of all files, which changes when a folder grows.
    Object.assign(run, { interval: null, fingerprint: run.fingerprint.replace(/^\d+ /, "") });
    delete run.first;
  }
  // Restoring could leave two cameras of one name, which the tables took for one.
  const names = new Set<string>();
  for (const camera of flowerCameras) {
    while (names.has(camera.name)) camera.name += " again";
    names.add(camera.name);
    camera.known = [camera.name];
  }
}

function holds(outline: number[][], other: number[][]) {
  return [0, 1].every((axis) => {
    const middle = other.reduce((sum, point) => sum + point[axis], 0) / other.length;
    return outline.some((p) => p[axis] <= middle) && outline.some((p) => p[axis] >= middle);
  });
}

/** One camera's settings, with the flowers of another that it lacks. */
export function mergedCamera(own: CameraRow, other: CameraRow): CameraRow {
  const flowers = [...own.flowers];
  for (let { name, outline } of other.flowers) {
    if (own.flowers.some((flower) => holds(flower.outline, outline))) continue;
    while (flowers.some((flower) => flower.name === name)) name += "′";
    flowers.push({ name, outline });
  }
  const [interval, start] = [own.interval ?? other.interval, own.start ?? other.start];
  const known = [...new Set([...own.known, ...other.known])];
  return { ...own, flowers, interval, start, known, changed: own.changed + 1 };
}

export type CameraRow = v.InferOutput<typeof FLOWER_ROWS.flowerCameras>;
export type RunRow = v.InferOutput<typeof FLOWER_ROWS.flowerRuns>;
export type Review = RunRow["review"];
