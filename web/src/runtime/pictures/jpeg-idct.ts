/** The integer inverse DCT that libjpeg uses by default, so that the bytes match Pillow's. */

const work = new Int32Array(64);
const { imul } = Math;

/** Transforms eight values of `work` in place, from `at` in steps of `step`. */
function transform(at: number, step: number, shift: number) {
  const v1 = work[at + step];
  const v2 = work[at + 2 * step];
  const v3 = work[at + 3 * step];
  const v4 = work[at + 4 * step];
  const v5 = work[at + 5 * step];
  const v6 = work[at + 6 * step];
  const v7 = work[at + 7 * step];
  const base = (work[at] << 13) + (1 << (shift - 1));
  const turn = imul(v2 + v6, 4433);
  const wide = (turn + imul(v2, 6270)) | 0;
  const narrow = (turn - imul(v6, 15137)) | 0;
  const even0 = (base + (v4 << 13) + wide) | 0;
  const even1 = (base - (v4 << 13) + narrow) | 0;
  const even2 = (base - (v4 << 13) - narrow) | 0;
  const even3 = (base + (v4 << 13) - wide) | 0;
  const all = imul(v1 + v3 + v5 + v7, 9633);
  const p17 = imul(v1 + v7, -7373);
  const p35 = imul(v3 + v5, -20995);
  const p37 = (all - imul(v3 + v7, 16069)) | 0;
  const p15 = (all - imul(v1 + v5, 3196)) | 0;
  const odd0 = (imul(v1, 12299) + p17 + p15) | 0;
  const odd1 = (imul(v3, 25172) + p35 + p37) | 0;
  const odd2 = (imul(v5, 16819) + p35 + p15) | 0;
  const odd3 = (imul(v7, 2446) + p17 + p37) | 0;
  work[at] = (even0 + odd0) >> shift;
  work[at + step] = (even1 + odd1) >> shift;
  work[at + 2 * step] = (even2 + odd2) >> shift;
  work[at + 3 * step] = (even3 + odd3) >> shift;
  work[at + 4 * step] = (even3 - odd3) >> shift;
  work[at + 5 * step] = (even2 - odd2) >> shift;
  work[at + 6 * step] = (even1 - odd1) >> shift;
  work[at + 7 * step] = (even0 - odd0) >> shift;
}

/** The 64 coefficients from `block` on become 8 x 8 pixels at `at`, in rows `stride` apart. */
export function inverseDct(
  coefficients: Int16Array,
  block: number,
  steps: Int32Array,
  pixels: Uint8ClampedArray,
  at: number,
  stride: number,
): void {
  for (let i = 0; i < 64; i++) work[i] = imul(coefficients[block + i], steps[i]);
  for (let x = 0; x < 8; x++) transform(x, 8, 11);
  for (let y = 0; y < 8; y++) {
    transform(8 * y, 1, 18);
    for (let x = 0; x < 8; x++) pixels[at + y * stride + x] = work[8 * y + x] + 128;
  }
}
