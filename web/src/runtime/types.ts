/** What `beelens/browser` sends and takes. Null stands for a number that is not known. */

import type { Affine, ColonyDetails, Point, Standard, WingRecord } from "../shell/store/schema";
import type { Size, View } from "./views";

export interface Shot {
  view: View;
  to_picture: Affine;
}

/** A picture that is kept, with the map from its pixels to those of the user's picture. */
export interface Kept {
  size: Size;
  toPicture: Affine;
  jpeg: ArrayBuffer;
}

/** What one file gave. */
export interface Reading<Image = Kept> {
  path: string;
  problem: string;
  preview: Image | null;
  wings: { colony: string; record: WingRecord; crop: Image | null; outline: Point[] | null }[];
}

export type ColonyRecord = ColonyDetails & { wings: WingRecord[] };

export interface Description {
  used: boolean;
  urgency: number;
  doubtful: boolean[];
  indices: [name: string, value: string][];
}

export type Spread = Record<"mean" | "low" | "high", number | null>;

export interface Summary {
  name: string;
  total: number;
  used: number;
  waiting: number;
  judged: number;
  lineage: string;
  between_c_and_m: boolean;
  spreads: Record<"cubital_index" | "hantel_index" | "discoidal_shift", Spread>;
}

export interface Ranking {
  standard: string;
  places: { index: number; rank: number | null; within: number | null; share: number | null }[];
}

export interface Encoded {
  name: string;
  base64: string;
}

interface Ranked {
  summaries: Summary[];
  standard: string | null;
}

/** The functions of `beelens/wings/app/calls.py`. Other jobs add theirs, as `module.function`. */
export interface Calls {
  standards(given: { edited: Standard[] }): Standard[];
  describe(given: { wings: WingRecord[] }): Description[];
  expected(given: { wing: WingRecord }): Point[] | null;
  summary(given: { colony: ColonyRecord; edited: Standard[] }): Summary;
  rank(given: Ranked): Ranking;
  report(given: {
    colony: ColonyRecord;
    links: string[];
    edited: Standard[];
    standard: string | null;
    classifiers: Encoded[];
  }): string;
  classes(given: Encoded): string[];
  wings_file(given: { kind: "csv" | "identifly" | "tps"; colonies: Uint8Array[] }): Encoded;
  colonies_file(given: Ranked): Encoded;
  wing_pictures(given: {
    colony: ColonyRecord;
    crops: ({ base64: string; to_picture: Affine } | null)[];
  }): Encoded[];
  from_folder(given: { paths: string[] }): string[];
  with_suffix(given: { paths: string[]; suffixes: string[] }): string[];
}

/** The functions of `beelens/wings/app/measuring.py`, and their requests. */
export interface Jobs {
  measure_files: { paths: string[]; loose: string; done: string[]; with_pictures: boolean };
  add_wing: { path: string; ends: Point[]; number: number };
  measure_letterboxed: { paths: string[] };
}
