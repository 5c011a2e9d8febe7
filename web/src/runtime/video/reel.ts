/** What every reader of a video file provides. */
import { Refused } from "../errors";
import type { Raw } from "../raw";
import type { Size } from "../views";

export interface Reel {
  /** As stored, before `orientation`. */
  size: Size;
  orientation: number;
  /** Every frame's seconds since the first, in order, and the indices of the key frames. */
  times: number[];
  keys: number[];
  /** In seconds: where its last frame ends, and what the file states. */
  length: number;
  duration: number;
  /** The file ends within a frame. */
  torn: boolean;
  /** Under FFmpeg's names. */
  tags: Record<string, string>;
  /** It has no container, so its times are made up. */
  raw?: boolean;
  /** From that index on, without damaged frames. A blob is a JPEG. */
  read(first: number): AsyncGenerator<{ index: number; frame: Raw | Blob }>;
  close(): void;
}

/** The messages of these names are in `beelens/media/footage.py`. */
export type Refusal = "NOT_A_VIDEO" | "NO_PICTURES" | "NO_FRAME";

/** How many of the sorted values are below `value`. */
export function countBelow(sorted: number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const cannotDecode = (codec: string) => new Refused("media.codec", { codec });
