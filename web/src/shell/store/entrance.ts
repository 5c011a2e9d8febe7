/** The entrance job's part of the stored format. */
import * as v from "valibot";
import { identity, message, type Old, pair, unknowable } from "./identity";

const outline = v.nullable(v.array(pair));

/** As `Layout` in `beelens/entrance/zones.py`. Without an entrance there is no count. */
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
    /** Its files in order, with the seconds at which they begin and the seconds in one of theirs. */
    clips: v.array(v.object({ fingerprint: v.string(), start: v.number(), speed: v.number() })),
    /** The first clip's. The camera has none. */
    fingerprint: v.string(),
    layout,
    /** Null if the layout is the user's own. Else it was carried from the `entrances` named here. */
    follows: v.nullable(v.string()),
    /** How many chunks are stored, the seconds that they reach, and those of the picture. */
    chunks: v.number(),
    reached: v.number(),
    pictureTime: v.number(),
    finished: v.boolean(),
    problem: message,
    notes: v.array(message),
    entered: unknowable,
    left: unknowable,
    ranges: v.array(v.nullable(pair)),
  }),
  /**
   * A hive's layout, as the user confirmed it on a recording, which it outlives. Its part `picture`
   * is that recording's, and `drift` takes that to the layout's pixels. The hive itself is a colony,
   * whose part `calibration` is that of its latest count.
   */
  entrances: v.object({
    ...identity,
    colonyId: v.string(),
    recordingId: v.string(),
    /** The recording's, in milliseconds since 1970. */
    time: v.number(),
    size: pair,
    drift: v.array(v.array(v.number())),
    layout,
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
    /** The user has said that it is right. */
    checked: v.boolean(),
  }),
};

export const ENTRANCE_INDEXES = {
  recordings: "id, colonyId, fingerprint",
  entrances: "id, colonyId, recordingId",
  stills: "id, fingerprint",
  films: "[name+number], name, number",
};

/** A few seconds of a video that was filmed here. These are too large for backups. */
export interface FilmPiece {
  name: string;
  number: number;
  colony: string;
  started: string;
  blob: Blob;
}

/** What tells the pictures that were taken from one video apart. */
export const frameIn = (path: string) => / (frame \d+)\.jpg$/.exec(path)?.[1] ?? "";

/** From format 2, whose recordings each keep their own entrance. */
export function upgradeEntrance({ recordings, stills }: Old): void {
  for (const row of recordings) {
    const { fingerprint } = row;
    const clips = fingerprint ? [{ fingerprint, start: 0, speed: 1 }] : [];
    Object.assign(row, { clips, follows: null, notes: [], ranges: [] });
    // A double tap could give two lines one name.
    const names = new Set<string>();
    for (const zone of row.layout.zones) {
      while (names.has(zone.name)) zone.name += " again";
      names.add(zone.name);
    }
  }
  for (const row of stills) if (frameIn(row.path)) row.fingerprint += `\n${frameIn(row.path)}`;
}

export type Layout = v.InferOutput<typeof layout>;
export type Source = v.InferOutput<typeof source>;
export type BeeRow = v.InferOutput<typeof bee>;
export type RecordingRow = v.InferOutput<typeof ENTRANCE_ROWS.recordings>;
export type StillRow = v.InferOutput<typeof ENTRANCE_ROWS.stills>;
