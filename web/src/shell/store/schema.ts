/** The stored format. Changing it needs a new `FORMAT`, and migrations of the database and of backups. */
import * as v from "valibot";
import { ENTRANCE_ROWS } from "./entrance";
import { FLOWER_ROWS } from "./flowers";
import { identity, pair, unknowable } from "./identity";

export const FORMAT = 2;

const row = v.strictTuple([v.number(), v.number(), v.number()]);
const landmarks = v.pipe(v.array(v.strictTuple([unknowable, unknowable])), v.length(19));
const affine = v.strictTuple([row, row]);
/** Its JPEG is in `images`, under its owner's id. */
const image = v.nullable(v.object({ size: pair, toPicture: affine }));

/** As `beelens/browser/records.py` reads and writes it. */
const wingRecord = v.object({
  file: v.string(),
  number: v.number(),
  landmarks,
  doubts: v.pipe(v.array(v.number()), v.length(19)),
  status: v.picklist(["ok", "review", "rejected"]),
  reason: v.string(),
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
  /** One per file that was read. `group` is the colony name that it was given then. */
  sheets: v.object({
    ...identity,
    path: v.string(),
    fingerprint: v.string(),
    group: v.string(),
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
    v.object({
      id: v.literal("classifiers"),
      changed: v.number(),
      value: v.array(v.object({ name: v.string(), base64: v.string() })),
    }),
  ]),
  /** The user's own releases. `id` is the stem, `metadata` JSON, and `graph` base64. */
  models: v.object({
    id: v.string(),
    changed: v.number(),
    metadata: v.string(),
    graph: v.string(),
  }),
  ...ENTRANCE_ROWS,
  ...FLOWER_ROWS,
};

export type Rows = { [Name in keyof typeof ROWS]: v.InferOutput<(typeof ROWS)[Name]> };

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
