/** What `beelens/browser/{stills,entrance,recordings}.py` send and take. */

import type { Layout, Source, StillRow } from "../shell/store/entrance";
import type { Bytes } from "../shell/store/parts";
import type { Affine, Point } from "../shell/store/schema";

export interface Looked {
  path: string;
  problem?: string;
  still?: Pick<StillRow, "size" | "model" | "bees" | "ramp"> & { picture: Bytes };
}

/** In the frame's pixels. Labels are placed by their top left corner. */
export interface Drawing {
  strokes: { points: Point[]; colour: string; width: number }[];
  labels: { x: number; y: number; text: string; colour: string; size: number }[];
}

/** The frames of one second, by time. */
export type Second = [time: number, drawing: Drawing][];

export interface Progress {
  time: number;
  bees: number;
  slow: boolean;
  strokes: Drawing["strokes"];
}

export interface Watching {
  opened?: { source: Source; picture: Bytes; time: number };
  chunk?: { bytes: Bytes; end: number };
  progress?: Progress;
}

type Counts = Record<"entered" | "left" | "pollen" | "drones" | "present" | "still", number | null>;
export type Minute = Counts & { start: number; seconds: number; gap: string; surge: string };

export interface Count {
  answer: string;
  advice: string[];
  facts: [name: string, value: string][];
  entered: number | null;
  left: number | null;
  zones: [name: string, entered: number, left: number][];
  minutes: Minute[];
  /** With the entrance and ramp that were used. */
  layout: Layout;
  /** From the recording's picture to the pixels that the layout is in. */
  drift: Affine;
  /** Figures, as HTML. */
  traffic: string;
  charts: string;
  summary: Bytes;
}
