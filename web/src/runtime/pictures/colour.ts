/** Pictures and frames to pixels of red, green and blue. */
import { Refused } from "../errors";
import type { Raw } from "../raw";
import type { Bench, Block } from "./kernels";
import { checkPixels, memoryBudget } from "./limits";
import { openSource } from "./open";

// The browser's bitmap, its frame, the copy, and the kernels' copy.
const BYTES_PER_PIXEL = 16;
/** The shares of red and blue in luma. Like FFmpeg, we take a file that states none for BT.601. */
const SHARES: Record<string, number[]> = {
  bt709: [0.2126, 0.0722],
  "bt2020-ncl": [0.2627, 0.0593],
};
const ONE = 1 << 13;

/** Samples of 10 or 12 bits keep their high eight. */
export function narrowed(raw: Raw): Raw {
  const [format, depth] = raw.format.split("P");
  if (!depth) return raw;
  const [deep, shift] = [new Uint16Array(raw.data.buffer), Number(depth) - 8];
  const data = new Uint8Array(deep.length);
  for (let i = 0; i < deep.length; i++) data[i] = deep[i] >> shift;
  const layout = raw.layout.map(({ offset, stride }) => ({
    offset: offset / 2,
    stride: stride / 2,
  }));
  return { ...raw, format, data, layout };
}

/** As stored. A format that begins with BGR keeps that order. */
export function developed(bench: Bench, raw: Raw): Block {
  const { width, height, format, fullRange } = raw;
  const [at, [ys, us, vs]] = [bench.put(raw.data), raw.layout];
  if (!us) return { at: at + ys.offset, stride: ys.stride, width, height };
  const [red, blue] = SHARES[raw.matrix ?? ""] ?? [0.299, 0.114];
  const [redByV, blueByU, green] = [2 * (1 - red), 2 * (1 - blue), 1 - red - blue];
  const factors = [redByV, (-blueByU * blue) / green, (-redByV * red) / green, blueByU];
  const out = bench.block(width, height);
  bench.run.fromYuv(
    ...[at + ys.offset, ys.stride, at + us.offset, at + (vs?.offset ?? us.offset + 1), us.stride],
    ...[vs ? 1 : 2, format.startsWith("I444") ? 0 : 1, /^(I420|NV12)/.test(format) ? 1 : 0],
    ...(fullRange ? [0, ONE] : [16, Math.round((ONE * 255) / 219)]),
    ...factors.map((factor) => Math.round(factor * ONE * (fullRange ? 1 : 255 / 224))),
    ...[width, height, out.at],
  );
  return out;
}

export async function decoded(file: Blob): Promise<Raw> {
  const source = await openSource(file);
  const { width, height, orientation, ycbcr } = source;
  checkPixels(width * height, "colour");
  if (BYTES_PER_PIXEL * width * height > memoryBudget())
    throw new Refused("core.little-memory-in-colour", {
      millions: Math.floor((width * height) / 1e6),
    });
  if (source.raw) return { ...(await source.raw()), orientation };
  const data = new Uint8Array(4 * width * height);
  const planes = [0, 1, 2].map((band) => ({ offset: band * width * height, stride: width }));
  const [next, step] = ycbcr ? [planes.map((plane) => plane.offset), 1] : [[0, 1, 2], 4];
  await source.read((row, band) => {
    for (let x = 0, at = next[band]; x < width; x++, at += step) data[at] = row[x];
    next[band] += step * width;
  }, true);
  const [format, layout] = ycbcr ? ["I444", planes] : ["RGBX", [{ offset: 0, stride: 4 * width }]];
  return { width, height, orientation, format, data, layout, matrix: null, fullRange: true };
}
