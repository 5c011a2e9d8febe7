/** EXIF orientation: from the picture as displayed to the pixels as stored, and back. */
import { blank, type Grey, type Region, type Size } from "../views";
import { type Source, viewOf } from "./source";

/** From an EXIF block, which begins with a TIFF header. A damaged one means upright. */
export function exifOrientation(exif: Uint8Array): number {
  const [view, little] = [viewOf(exif), exif[0] === 0x49];
  const directory = exif.length >= 8 ? view.getUint32(4, little) : exif.length;
  const count = directory + 2 <= exif.length ? view.getUint16(directory, little) : 0;
  for (let i = 0, at = directory + 2; i < count && at + 12 <= exif.length; i++, at += 12) {
    if (view.getUint16(at, little) === 0x112) return view.getUint16(at + 8, little);
  }
  return 1;
}

/** Flips are of the stored axes. */
export const steps = (orientation: number) => ({
  swap: [5, 6, 7, 8].includes(orientation),
  flipX: [2, 3, 7, 8].includes(orientation),
  flipY: [3, 4, 6, 7].includes(orientation),
});

export const displayedSize = ({
  width,
  height,
  orientation,
}: Pick<Source, "width" | "height" | "orientation">): Size =>
  steps(orientation).swap ? [height, width] : [width, height];

export function storedRegion(
  shown: Region,
  source: Pick<Source, "width" | "height" | "orientation">,
): Region {
  const { swap, flipX, flipY } = steps(source.orientation);
  const region = swap
    ? { ...shown, left: shown.top, top: shown.left, width: shown.height, height: shown.width }
    : { ...shown };
  if (flipX) region.left = source.width - region.left - region.width;
  if (flipY) region.top = source.height - region.top - region.height;
  return region;
}

export function asDisplayed(stored: Grey, orientation: number): Grey {
  const { swap, flipX, flipY } = steps(orientation);
  if (!swap && !flipX && !flipY) return stored;
  const { width, height, data } = stored;
  const shown = swap ? blank(height, width) : blank(width, height);
  for (let y = 0; y < height; y++) {
    const row = (flipY ? height - 1 - y : y) * width;
    for (let x = 0; x < width; x++) {
      shown.data[swap ? x * height + y : y * width + x] = data[row + (flipX ? width - 1 - x : x)];
    }
  }
  return shown;
}
