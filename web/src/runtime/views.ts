/** Takes the views that `beelens/core/views.py` describes, to the same bytes as Pillow. */

export type Size = [width: number, height: number];

export interface Grey {
  width: number;
  height: number;
  data: Uint8Array<ArrayBuffer>;
}

export interface Region {
  left: number;
  top: number;
  width: number;
  height: number;
  reduction: number;
}

export interface View {
  region: Region;
  resized: Size;
  size: Size;
  matrix: number[] | null;
  inverted: boolean;
}

export const blank = (width: number, height: number): Grey => ({
  width,
  height,
  data: new Uint8Array(width * height),
});

const PRECISION = 22;
const HALF = 1 << (PRECISION - 1);

/** For each new pixel: the first old one under its triangle, their count, and their weights. */
export function filter(from: number, to: number) {
  const scale = from / to;
  const support = Math.max(1, scale);
  const span = 2 * Math.ceil(support) + 1;
  const [starts, counts] = [new Int32Array(to), new Int32Array(to)];
  const weights = new Int32Array(to * span);
  const exact = new Float64Array(span);
  for (let i = 0; i < to; i++) {
    const centre = (i + 0.5) * scale;
    starts[i] = Math.max(0, Math.trunc(centre - support + 0.5));
    counts[i] = Math.min(from, Math.trunc(centre + support + 0.5)) - starts[i];
    let total = 0;
    for (let k = 0; k < counts[i]; k++) {
      exact[k] = Math.max(0, 1 - Math.abs((k + starts[i] - centre + 0.5) * (1 / support)));
      total += exact[k];
    }
    for (let k = 0; k < counts[i]; k++) {
      weights[i * span + k] = 0.5 + (exact[k] / total) * (1 << PRECISION);
    }
  }
  return { starts, counts, weights, span };
}

function resizeAcross({ width, height, data }: Grey, to: number): Grey {
  const { starts, counts, weights, span } = filter(width, to);
  const result = blank(to, height);
  const out = result.data;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < to; x++) {
      let sum = HALF;
      let at = y * width + starts[x];
      for (let k = x * span, end = k + counts[x]; k < end; k++) {
        sum = (sum + Math.imul(data[at++], weights[k])) | 0;
      }
      out[y * to + x] = Math.min(255, sum >> PRECISION);
    }
  }
  return result;
}

function resizeDown({ width, height, data }: Grey, to: number): Grey {
  const { starts, counts, weights, span } = filter(height, to);
  const result = blank(width, to);
  const out = result.data;
  const sums = new Int32Array(width);
  for (let y = 0; y < to; y++) {
    sums.fill(HALF);
    for (let k = 0; k < counts[y]; k++) {
      const [row, weight] = [(starts[y] + k) * width, weights[y * span + k]];
      for (let x = 0; x < width; x++) sums[x] += Math.imul(data[row + x], weight);
    }
    for (let x = 0; x < width; x++) out[y * width + x] = Math.min(255, sums[x] >> PRECISION);
  }
  return result;
}

/** Pillow 13 rounds between the passes, and swaps them where the height shrinks much the more. */
export const downFirst = (from: Pick<Grey, "width" | "height">, [width, height]: Size) =>
  from.height - height > Math.max(0, 2 * (from.width - width));

/** As Python rounds. JavaScript rounds a half up. */
export const halfToEven = (value: number) =>
  value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);

export function resize(grey: Grey, [width, height]: Size): Grey {
  const across = (from: Grey) => (from.width === width ? from : resizeAcross(from, width));
  const down = (from: Grey) => (from.height === height ? from : resizeDown(from, height));
  return downFirst(grey, [width, height]) ? across(down(grey)) : down(across(grey));
}

export function borderMean({ width, height, data }: Grey): number {
  let sum = 0;
  for (let x = 0; x < width; x++) sum += data[x] + data[(height - 1) * width + x];
  for (let y = 0; y < height; y++) sum += data[y * width] + data[y * width + width - 1];
  return halfToEven(sum / (2 * (width + height)));
}

function sample({ width, height, data }: Grey, [a, b, c, d, e, f]: number[], canvas: Grey) {
  const { data: out, width: columns, height: rows } = canvas;
  for (let row = 0; row < rows; row++) {
    let x = 0.5 * a + (row + 0.5) * b + c - 0.5;
    let y = 0.5 * d + (row + 0.5) * e + f - 0.5;
    for (let at = row * columns, end = at + columns; at < end; at++, x += a, y += d) {
      if (x < -0.5 || y < -0.5 || x >= width - 0.5 || y >= height - 0.5) continue;
      const left = x | 0;
      const top = y | 0;
      const dx = x < 0 ? 0 : x - left;
      const right = left < width - 1 ? 1 : 0;
      const upper = top * width + left;
      const lower = y >= 0 && top < height - 1 ? upper + width : upper;
      const above = data[upper] + (data[upper + right] - data[upper]) * dx;
      const below = data[lower] + (data[lower + right] - data[lower]) * dx;
      out[at] = above + (below - above) * (y - top);
    }
  }
}

/** Steps 3 and 4 of a view. */
export function place(resized: Grey, fill: number, view: View): Grey {
  const canvas = blank(...view.size);
  const { data } = canvas;
  data.fill(fill);
  if (view.matrix) sample(resized, view.matrix, canvas);
  else {
    for (let y = 0; y < resized.height; y++) {
      data.set(resized.data.subarray(y * resized.width, (y + 1) * resized.width), y * canvas.width);
    }
  }
  if (view.inverted) for (let i = 0; i < data.length; i++) data[i] ^= 255;
  return canvas;
}
