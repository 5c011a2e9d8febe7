/** WebP, BMP and rare kinds of JPEG, decoded whole by the browser. */
import { InputError } from "../errors";
import { eachRow } from "./grey";
import { checkSize } from "./limits";
import type { Source } from "./source";

// The bitmap, its frame, and the copy.
const BYTES_PER_PIXEL = 12;

/** `pixels` is what the file's header states, if that is known. */
export async function decodedByBrowser(file: Blob, pixels = 0): Promise<Source> {
  checkSize(pixels, BYTES_PER_PIXEL * pixels);
  if (typeof VideoFrame === "undefined") {
    throw new InputError("this browser cannot open its format. Save it as JPEG or PNG");
  }
  const decode = () =>
    createImageBitmap(file, { colorSpaceConversion: "none", premultiplyAlpha: "none" });
  const first = await decode();
  const { width, height } = first;
  first.close();

  async function read(row: (grey: Uint8Array) => void) {
    const bitmap = await decode();
    // A frame gives the pixels as they are. Some browsers add noise to what a canvas gives.
    const frame = new VideoFrame(bitmap, { timestamp: 0 });
    const copy = new Uint8Array(4 * width * height);
    const format = frame.format ?? "";
    await frame.copyTo(copy).finally(() => {
      frame.close();
      bitmap.close();
    });
    const colour: [number, number, number] = format.startsWith("BGR") ? [2, 1, 0] : [0, 1, 2];
    const alpha = format.endsWith("A") ? 3 : undefined;
    eachRow(copy, { width, height }, { depth: 8, channels: 4, colour, alpha }, row);
  }
  return { width, height, orientation: 1, workingBytes: BYTES_PER_PIXEL * width * height, read };
}
