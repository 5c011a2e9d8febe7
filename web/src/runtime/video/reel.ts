/** What every reader of a video file provides. */
import { asInputError, InputError } from "../errors";
import { bytesOf, textOf } from "../pictures/source";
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

/** By what the file begins with. Each reader is loaded when it is first needed. */
async function reelOf(file: Blob): Promise<Reel | Refusal> {
  const head = await bytesOf(file, 0, 200);
  if (!head.length) throw new InputError("the file is empty");
  const [text, code] = [textOf(head, 0, 12), head.subarray(0, 5).join(" ")];
  if (/^RIFF.{4}AVI /s.test(text)) return (await import("./avi")).open(file);
  if (text.startsWith("FLV")) return (await import("./h264")).openFlv(file);
  if (code.startsWith("0 0 1 186")) throw cannotDecode("MPEG-1 or MPEG-2");
  if (code.startsWith("48 38 178 117")) throw cannotDecode("Windows Media");
  if (/^(0 ){2,3}1 /.test(code) && !text.includes("ftyp")) {
    return (await import("./h264")).openRaw(file);
  }
  const lead = [0, 4].find((at) => head[at] === 0x47 && head[2 * at + 188] === 0x47);
  if (lead !== undefined) return (await import("./transport")).open(file, lead);
  return (await import("./decoding")).open(file);
}

export const openReel = (file: Blob) =>
  reelOf(file).catch((error) => Promise.reject(asInputError(error)));

export const cannotDecode = (codec: string) =>
  new InputError(
    `this browser cannot decode its video, which is ${codec}. Film in H.264 (on an iPhone: Settings, Camera, Formats, Most Compatible), try another browser, or use the beelens command line`,
  );
