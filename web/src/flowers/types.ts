/** What `beelens/flowers/app/scanning.py` and `flowers_review.py` take and give. */
import type { Size } from "../runtime/views";
import type { CameraRow, Review, STATUSES } from "../shell/store/flowers";
import type { Bytes } from "../shell/store/parts";
import type { Point } from "../shell/store/schema";

export type Settings = Pick<CameraRow, "name" | "flowers" | "interval" | "start" | "hidden">;
export type Source = { name: string; camera: string; folder: string; files: string[] };
export type Raw = { size: Size; rgb: Bytes };
export type Part = { first: number; stop: number; bee_size: number | null; record: Bytes };
export type Asked = { id: string; camera: Settings; review: Review; first: boolean };
/** The frame, its part's first frame, and the place on that part's sheet, or -1. */
export type Crop = [frame: number, sheet: number, place: number];

export interface Described {
  name: string;
  camera: string;
  frames: number;
  size: Size;
  day: string;
  stamped: boolean;
  record: Bytes;
}

export interface Visit {
  key: string;
  first: number;
  last: number;
  x: number;
  y: number;
  status: (typeof STATUSES)[number];
  species: string;
  flower: string;
  reason: string;
  when: string;
  seconds: number | null;
  lookalike: boolean;
  crops: Crop[];
}

export interface Hour {
  flower: string;
  hour: string;
  recording: string;
  minutes: number | null;
  frames: number;
  visits: number | null;
  unsure: number | null;
  rate: number | null;
}

export interface View {
  answer: string;
  notes: string[];
  problems: [path: string, problem: string][];
  flowers: string[];
  visits: Visit[];
  unobserved: [first: number, stop: number][];
  ticks: string[];
  hours: Hour[];
  recall: {
    checked: number;
    missed: number;
    estimate: number | null;
    low: number | null;
    next: number | null;
    stretch: number;
  };
  /** SVG, in which the core has escaped the user's words. */
  marks: string;
  length: number;
  sheet: { crop: number; columns: number };
}

export type Action =
  | "confirmed"
  | "not a bee"
  | "no visit"
  | "species"
  | "split"
  | "merge"
  | "arrives"
  | "leaves"
  | "add"
  | "empty"
  | "missed"
  | "lookalikes";
export type Edit = { action: Action; key: string; frame: number; text?: string; at?: Point };

export const undecided = ({ status }: Visit) => status === "found" || status === "unsure";

declare module "../runtime/types" {
  interface Calls {
    "flowers.app.scanning.group"(given: { paths: string[] }): {
      sources: Source[];
      results: string[];
    };
    "flowers.app.scanning.open_result"(given: { data: Bytes }): Described & {
      settings: Settings;
      first: boolean;
      backdrop: Bytes;
      parts: (Part & { sheet: Bytes })[];
    };
    "flowers.app.scanning.new_camera"(given: { name: string }): Settings;
    "flowers.app.scanning.checked_camera"(given: { camera: Settings }): Settings;
    "flowers.app.scanning.read_outlines"(given: { data: Bytes; name: string }): Settings;
    "flowers.app.scanning.outlines_file"(given: { cameras: Settings[] }): Bytes;
    "flowers.app.scanning.table"(given: { name: string; runs: Asked[] }): Bytes;
    "flowers.app.scanning.map_file"(given: { run: Asked; backdrop: Bytes }): Bytes;
    "flowers.app.review.load"(given: { run: string; record: Bytes; parts: Bytes[] }): null;
    "flowers.app.review.view"(given: { run: Asked }): View;
    "flowers.app.review.hours"(given: { runs: Asked[] }): Hour[];
    "flowers.app.review.edit"(given: { run: Asked } & Edit): { review: Review; key: string };
  }
}
