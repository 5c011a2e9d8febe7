/** A frame's samples as the decoder or the camera gave them, before any conversion. */
import { InputError } from "./errors";

export interface Raw {
  /** As stored, before `orientation`. */
  width: number;
  height: number;
  /** EXIF's 1 to 8. */
  orientation: number;
  format: string;
  data: Uint8Array<ArrayBuffer>;
  layout: PlaneLayout[];
  matrix: string | null;
  fullRange: boolean;
}

/** Of a picture that is turned clockwise by `rotation` degrees, and then perhaps mirrored. */
export const orientationOf = (rotation = 0, flip = false) =>
  (flip ? [2, 5, 4, 7] : [1, 6, 3, 8])[rotation / 90];

export function needWebCodecs(): void {
  if (typeof VideoFrame === "undefined") {
    throw new InputError(
      "this browser has no WebCodecs, which reads video and colour. Use a current Chrome, Edge or Safari, Firefox on a computer, or the beelens command line",
    );
  }
}

const READABLE = /^(I4\d\dA?(P1[02])?|NV12|RGB[AX]|BGR[AX])$/;

/**
 * Closes the frame. No canvas is involved: some browsers add noise to what one gives.
 * `colours` is what the file states, since browsers make up the rest, and each differently.
 */
export async function copyOut(
  frame: VideoFrame & { rotation?: number; flip?: boolean },
  orientation = orientationOf(frame.rotation, frame.flip),
  colours: VideoColorSpaceInit = frame.colorSpace,
): Promise<Raw> {
  try {
    // A graphics chip may keep a frame in a form that only it can read.
    const options = READABLE.test(frame.format ?? "") ? {} : { format: "RGBX" as const };
    const data = new Uint8Array(frame.allocationSize(options));
    const layout = await frame.copyTo(data, options);
    const { width, height } = frame.visibleRect as DOMRectReadOnly;
    const [format, matrix] = [options.format ?? (frame.format as string), colours.matrix ?? null];
    return {
      width,
      height,
      orientation,
      format,
      data,
      layout,
      matrix,
      fullRange: !!colours.fullRange,
    };
  } finally {
    frame.close();
  }
}
