/** Pictures and frames as three planes: red, green and blue. */
import { InputError } from "../errors";
import type { Raw } from "../raw";
import { blank, type Grey } from "../views";
import { memoryBudget } from "./limits";
import { openSource } from "./open";

/** As `MAX_SCENE_PIXELS` in `beelens/ports.py`. */
const MAX_PIXELS = 210_000_000;
// The browser's bitmap, its frame, the copy, and the planes.
const BYTES_PER_PIXEL = 15;
/** The shares of red and blue in luma. Like FFmpeg, we take a file that states none for BT.601. */
const SHARES: Record<string, number[]> = {
  bt709: [0.2126, 0.0722],
  "bt2020-ncl": [0.2627, 0.0593],
};
const ONE = 1 << 14;

const planesOf = ({ width, height }: { width: number; height: number }) =>
  [0, 1, 2].map(() => blank(width, height));

function fromRgb(raw: Raw): Grey[] {
  const { width, height, data, layout } = raw;
  const planes = planesOf(raw);
  const [first, second, third] = planes.map((plane) => plane.data);
  const words = new Int32Array(data.buffer);
  for (let y = 0, out = 0; y < height; y++) {
    let at = (layout[0].offset + y * layout[0].stride) >> 2;
    for (const end = out + width; out < end; out++) {
      const word = words[at++];
      first[out] = word;
      second[out] = word >> 8;
      third[out] = word >> 16;
    }
  }
  return raw.format.startsWith("BGR") ? planes.reverse() : planes;
}

/** Samples of 10 or 12 bits keep their high eight. */
function narrowed(raw: Raw, depth: number): Raw {
  const deep = new Uint16Array(raw.data.buffer);
  const data = new Uint8Array(deep.length);
  for (let i = 0; i < deep.length; i++) data[i] = Math.min(255, (deep[i] + 2) >> (depth - 8));
  const layout = raw.layout.map(({ offset, stride }) => ({
    offset: offset / 2,
    stride: stride / 2,
  }));
  return { ...raw, data, layout };
}

/** Each pixel takes the chroma sample that covers it, as in FFmpeg's usual conversion. */
function fromYuv(raw: Raw): Grey[] {
  const { width, height, data, format, layout, fullRange } = raw;
  const [red, blue] = SHARES[raw.matrix ?? ""] ?? [0.299, 0.114];
  const [black, gain] = fullRange ? [0, ONE] : [16, Math.round((ONE * 255) / 219)];
  const [vRed, uBlue] = [2 * (1 - red), 2 * (1 - blue)];
  const [redByV, greenByU, greenByV, blueByU] = [
    vRed,
    (uBlue * blue) / (1 - red - blue),
    (vRed * red) / (1 - red - blue),
    uBlue,
  ].map((factor) => Math.round(factor * ONE * (fullRange ? 1 : 255 / 224)));
  const paired = format === "NV12";
  const [ys, us, vs = { offset: us.offset + 1, stride: us.stride }] = layout;
  const across = format.startsWith("I444") ? 0 : 1;
  const down = paired || format.startsWith("I420") ? 1 : 0;
  const planes = planesOf(raw);
  const [r, g, b] = planes.map((plane) => new Uint8ClampedArray(plane.data.buffer));
  for (let y = 0; y < height; y++) {
    const yAt = ys.offset + y * ys.stride;
    const uAt = us.offset + (y >> down) * us.stride;
    const vAt = vs.offset + (y >> down) * vs.stride;
    for (let x = 0, out = y * width; x < width; x++, out++) {
      const place = (x >> across) << +paired;
      const u = data[uAt + place] - 128;
      const v = data[vAt + place] - 128;
      const luma = (data[yAt + x] - black) * gain + ONE / 2;
      r[out] = (luma + redByV * v) >> 14;
      g[out] = (luma - greenByU * u - greenByV * v) >> 14;
      b[out] = (luma + blueByU * u) >> 14;
    }
  }
  return planes;
}

export function developed(raw: Raw): Grey[] {
  if (/^(RGB|BGR)/.test(raw.format)) return fromRgb(raw);
  const depth = Number(raw.format.split("P")[1] ?? 8);
  return fromYuv(depth > 8 ? narrowed(raw, depth) : raw);
}

export async function decoded(file: Blob): Promise<{ planes: Grey[]; orientation: number }> {
  const source = await openSource(file);
  const { width, height, orientation } = source;
  const millions = `${Math.floor((width * height) / 1e6)} million pixels`;
  if (width * height > MAX_PIXELS) {
    throw new InputError(
      `it has ${millions}, and the limit is ${MAX_PIXELS / 1e6}. Save it smaller`,
    );
  }
  if (BYTES_PER_PIXEL * width * height > memoryBudget()) {
    throw new InputError(`this device has too little memory for its ${millions}. Save it smaller`);
  }
  if (source.raw) return { planes: developed(await source.raw()), orientation };
  const data = new Uint8Array(3 * width * height);
  const layout = [0, 1, 2].map((band) => ({ offset: band * width * height, stride: width }));
  const rows = [0, 0, 0];
  await source.read((row, band) => data.set(row, layout[band].offset + rows[band]++ * width), true);
  const planes = source.ycbcr
    ? fromYuv({ ...source, data, layout, format: "I444", matrix: null, fullRange: true })
    : layout.map(({ offset }) => ({
        width,
        height,
        data: data.subarray(offset, offset + width * height),
      }));
  return { planes, orientation };
}
