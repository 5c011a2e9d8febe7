/** The stored format. Changing it needs a new `FORMAT`, and migrations of the database and of backups. */
import * as v from "valibot";
import { ENTRANCE_ROWS } from "./entrance";
import { FLOWER_ROWS } from "./flowers";
import { identity, message, pair, unknowable } from "./identity";

export const FORMAT = 3;

const row = v.strictTuple([v.number(), v.number(), v.number()]);
const landmarks = v.pipe(v.array(v.strictTuple([unknowable, unknowable])), v.length(19));
const affine = v.strictTuple([row, row]);
/** Its JPEG is the part `picture`. */
const image = v.nullable(v.object({ size: pair, toPicture: affine }));

/** As `Wing` in `beelens/wings/wing.py`. */
export const wingRecord = v.object({
  file: v.string(),
  number: v.number(),
  landmarks,
  doubts: v.pipe(v.array(v.number()), v.length(19)),
  status: v.picklist(["ok", "review", "rejected"]),
  reason: message,
  origin: v.picklist(["measured", "imported", "table"]),
  verdict: v.nullable(v.picklist(["confirmed", "excluded"])),
  corrected: v.boolean(),
  model: v.string(),
  picture_size: v.nullable(pair),
  pixels_per_metre: unknowable,
  given: v.nullable(
    v.object({
      cubital_index: unknowable,
      hantel_index: unknowable,
      precubital_index: unknowable,
      discoidal_shift: unknowable,
    }),
  ),
});

export const CASTES = ["worker", "drone", "queen"] as const;

const details = v.object({
  name: v.string(),
  caste: v.picklist(CASTES),
  apiary: v.string(),
  queen: v.string(),
  date: v.string(),
  notes: v.string(),
});

const standard = v.object({
  name: v.string(),
  source: v.string(),
  cubital_index: pair,
  discoidal_shift: pair,
  hantel_index: pair,
});

export const ROWS = {
  colonies: v.object({ ...identity, ...details.entries }),
  /** One per file that was read. `group` and `colonyId` are of the colony that it was given then. */
  sheets: v.object({
    ...identity,
    path: v.string(),
    fingerprint: v.string(),
    group: v.string(),
    colonyId: v.string(),
    preview: image,
  }),
  wings: v.object({
    ...identity,
    colonyId: v.string(),
    sheetId: v.string(),
    record: wingRecord,
    /** The landmarks before any correction. */
    original: landmarks,
    crop: image,
    outline: v.nullable(v.array(pair)),
  }),
  settings: v.variant("id", [
    v.object({ id: v.literal("standard"), changed: v.number(), value: v.nullable(v.string()) }),
    v.object({ id: v.literal("edited"), changed: v.number(), value: v.array(standard) }),
    // Their names, which are those of their parts too.
    v.object({ id: v.literal("classifiers"), changed: v.number(), value: v.array(v.string()) }),
  ]),
  /** The user's own releases. `id` is the stem, and `metadata` JSON. Its part is `graph`. */
  models: v.object({ id: v.string(), changed: v.number(), metadata: v.string() }),
  ...ENTRANCE_ROWS,
  ...FLOWER_ROWS,
};

export type Rows = { [Name in keyof typeof ROWS]: v.InferOutput<(typeof ROWS)[Name]> };
export type Tables = { [Name in keyof Rows]: Rows[Name][] };
export const TABLES = Object.keys(ROWS) as (keyof Rows)[];

export type Point = v.InferOutput<typeof pair>;
export type Affine = v.InferOutput<typeof affine>;
export type Image = NonNullable<v.InferOutput<typeof image>>;
export type WingRecord = v.InferOutput<typeof wingRecord>;
export type ColonyDetails = v.InferOutput<typeof details>;
export type Standard = v.InferOutput<typeof standard>;
export type ColonyRow = v.InferOutput<typeof ROWS.colonies>;
export type SheetRow = v.InferOutput<typeof ROWS.sheets>;
export type WingRow = v.InferOutput<typeof ROWS.wings>;
export type SettingRow = v.InferOutput<typeof ROWS.settings>;
export type Settings = { [Row in SettingRow as Row["id"]]: Row["value"] };
