/** Rows of samples to grey, or to one band of colour, as `beelens/native/pictures.py` converts them. */

export const luma = (red: number, green: number, blue: number) =>
  (Math.imul(red, 19595) + Math.imul(green, 38470) + Math.imul(blue, 7471) + 0x8000) >> 16;

export const onWhite = (grey: number, alpha: number) =>
  ((grey * alpha + 255 * (255 - alpha) + 127) / 255) | 0;

export interface Layout {
  /** Bits per sample: 1, 2, 4, 8 or 16. */
  depth: number;
  channels: number;
  /** Where red, green and blue are among the channels. Without it, the first channel is used. */
  colour?: [number, number, number];
  alpha?: number;
  /** The grey of each value of the first channel, or of its high byte. */
  levels?: Uint8Array;
  /** The same for red, green and blue, where they differ. */
  palette?: Uint8Array[];
  littleEndian?: boolean;
  /** The one colour that stands for clear. */
  clear?: number[];
}

/** From black to white, over the values of a sample of this depth. */
export function ramp(depth: number): Uint8Array {
  const count = 1 << Math.min(depth, 8);
  return Uint8Array.from({ length: count }, (_, value) => (value * 255) / (count - 1));
}

/** A layout for each band. The luma of three equal values is that value. */
export const bandsOf = (layout: Layout, inColour = false): Layout[] =>
  inColour
    ? [0, 1, 2].map((band) => ({
        ...layout,
        colour: layout.colour?.map((_, __, all) => all[band]) as Layout["colour"],
        levels: layout.palette?.[band] ?? layout.levels,
      }))
    : [layout];

/** The hottest loop of a colour scan. On its own, it is compiled for small integers. */
function lumaOfRow(
  row: Uint8Array,
  step: number,
  red: number,
  green: number,
  blue: number,
  out: Uint8Array,
) {
  const width = out.length | 0;
  for (let x = 0, at = 0; x < width; x++, at = (at + step) | 0) {
    out[x] = luma(row[(at + red) | 0], row[(at + green) | 0], row[(at + blue) | 0]);
  }
}

export function toGrey(row: Uint8Array, layout: Layout, out: Uint8Array): void {
  const { depth, channels, colour, alpha, levels, clear } = layout;
  const width = out.length;
  const size = depth >> 3;
  const step = channels * size;
  const high = depth === 16 && layout.littleEndian ? 1 : 0;
  if (depth < 8) {
    for (let x = 0, bit = 0; x < width; x++, bit += depth) {
      out[x] = (row[bit >> 3] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
    }
  } else if (colour) {
    const [red, green, blue] = colour.map((channel) => channel * size + high);
    lumaOfRow(row, step, red, green, blue, out);
  } else if (step === 1) out.set(row.subarray(0, width));
  else for (let x = 0, at = high; x < width; x++, at += step) out[x] = row[at];

  if (levels) for (let x = 0; x < width; x++) out[x] = levels[out[x]];
  if (alpha !== undefined) {
    for (let x = 0, at = alpha * size + high; x < width; x++, at += step) {
      if (row[at] !== 255) out[x] = onWhite(out[x], row[at]);
    }
  }
  for (let x = 0; clear && x < width; x++) {
    if (clear.every((value, channel) => row[x * step + channel] === value)) out[x] = 255;
  }
}

/** Hands over the rows of a picture that was decoded whole. */
export function eachRow(
  pixels: Uint8Array,
  { width, height }: { width: number; height: number },
  layout: Layout,
  row: (levels: Uint8Array, band: number) => void,
  inColour = false,
): void {
  const [grey, bands] = [new Uint8Array(width), bandsOf(layout, inColour)];
  for (let y = 0; y < height; y++) {
    for (const [band, own] of bands.entries()) {
      toGrey(pixels.subarray(y * width * layout.channels), own, grey);
      row(grey, band);
    }
  }
}
