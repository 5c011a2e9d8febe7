/** WebP, BMP, rare kinds of JPEG, and every JPEG in colour: decoded whole by the browser. */
import { copyOut, needWebCodecs, type Raw } from "../raw";
import { eachRow } from "./grey";
import { checkSize } from "./limits";
import type { Source } from "./source";

// The bitmap, its frame, and the copy.
export const BYTES_PER_PIXEL = 12;

function decode(file: Blob): Promise<ImageBitmap> {
  needWebCodecs();
  return createImageBitmap(file, { colorSpaceConversion: "none", premultiplyAlpha: "none" });
}

export async function rawOf(file: Blob): Promise<Raw> {
  const bitmap = await decode(file);
  return copyOut(new VideoFrame(bitmap, { timestamp: 0 })).finally(() => bitmap.close());
}

export function rowsOf(raw: Raw, ...[row, inColour]: Parameters<Source["read"]>): void {
  const colour: [number, number, number] = raw.format.startsWith("BGR") ? [2, 1, 0] : [0, 1, 2];
  const alpha = raw.format.endsWith("A") ? 3 : undefined;
  eachRow(raw.data, raw, { depth: 8, channels: 4, colour, alpha }, row, inColour);
}

/** `pixels` is what the file's header states, if that is known. */
export async function decodedByBrowser(file: Blob, pixels = 0): Promise<Source> {
  checkSize(pixels, BYTES_PER_PIXEL * pixels);
  const first = await decode(file);
  const { width, height } = first;
  first.close();

  const read: Source["read"] = async (row, inColour) => rowsOf(await rawOf(file), row, inColour);
  return { width, height, orientation: 1, workingBytes: BYTES_PER_PIXEL * width * height, read };
}
