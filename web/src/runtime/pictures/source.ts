import type { Raw } from "../raw";

/** What every decoder provides. None goes through a canvas, which alters and caps pixels. */
export interface Source {
  /** As stored, before `orientation`. */
  width: number;
  height: number;
  /** EXIF's 1 to 8. */
  orientation: number;
  /** The memory that decoding takes, besides the rows that it hands over. */
  workingBytes: number;
  /** Decodes from the top: grey, or bands 0 to 2 for red, green and blue. A row is valid only during its call. */
  read(row: (levels: Uint8Array, band: number) => void, inColour?: boolean): Promise<void>;
  /** Its three bands are luma and chroma instead. */
  ycbcr?: boolean;
  /** Where this is given, it is the way to colour, and `read` gives only grey. */
  raw?(): Promise<Raw>;
}

const SMALL_FILE = 4 << 20;
/** Each read is a round trip to another process, so a small file is read once. */
const smallFiles = new WeakMap<Blob, Promise<ArrayBuffer>>();

export async function bytesOf(blob: Blob, start = 0, end = blob.size) {
  if (blob.size > SMALL_FILE) return new Uint8Array(await blob.slice(start, end).arrayBuffer());
  const whole = smallFiles.get(blob) ?? blob.arrayBuffer();
  smallFiles.set(blob, whole);
  return new Uint8Array((await whole).slice(start, end));
}

export const viewOf = (bytes: Uint8Array) =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

export const textOf = (bytes: Uint8Array, start: number, length: number) =>
  String.fromCharCode(...bytes.subarray(start, start + length));
