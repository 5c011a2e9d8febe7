/**
 * The loops over a colour picture's pixels, in AssemblyScript for WebAssembly's SIMD. In plain
 * JavaScript they take longer than the models. `src/runtime/pictures/scene.ts` calls them.
 *
 * A pixel is four bytes, of which the last is unused. Loops may read and write up to 32 bytes past
 * a row's end.
 */

const PRECISION = 22;

/** Spreads the chroma samples of eight pixels over 16-bit lanes. */
function chromaOrder(step: i32, across: i32): v128 {
  const places = i16x8.shr_u(i16x8(0, 1, 2, 3, 4, 5, 6, 7), across);
  return v128.or(i16x8.mul(places, i16x8.splat(<i16>step)), i16x8.splat(-256));
}

/** `factor` is in 2^-13. Each term is rounded down, which gives the bytes of FFmpeg on x86. */
function scaled(sample: v128, factor: i32): v128 {
  const factors = i16x8.splat(<i16>factor);
  const low = i32x4.shr_s(i32x4.extmul_low_i16x8_s(sample, factors), 13);
  return i16x8.narrow_i32x4_s(low, i32x4.shr_s(i32x4.extmul_high_i16x8_s(sample, factors), 13));
}

/** Each pixel takes the chroma sample that covers it. `across` and `down` halve the chroma or not. */
export function fromYuv(
  ys: usize, yStride: i32, us: usize, vs: usize, stride: i32, step: i32, across: i32, down: i32,
  black: i32, gain: i32, redByV: i32, greenByU: i32, greenByV: i32, blueByU: i32,
  width: i32, height: i32, out: usize,
): void {
  const order = chromaOrder(step, across);
  const middle = i16x8.splat(128);
  for (let row = 0; row < height; row++) {
    const chromaRow = (row >> down) * stride;
    for (let x = 0; x < width; x += 8) {
      const at = chromaRow + (x >> across) * step;
      const u = i16x8.sub(v128.swizzle(v128.load(us + at), order), middle);
      const v = i16x8.sub(v128.swizzle(v128.load(vs + at), order), middle);
      const y = i16x8.sub(v128.load8x8_u(ys + row * yStride + x), i16x8.splat(<i16>black));
      const luma = scaled(y, gain);
      const red = i16x8.add(luma, scaled(v, redByV));
      const green = i16x8.add(luma, i16x8.add(scaled(u, greenByU), scaled(v, greenByV)));
      const blue = i16x8.add(luma, scaled(u, blueByU));
      const a = i8x16.narrow_i16x8_u(red, green);
      const b = i8x16.narrow_i16x8_u(blue, middle);
      const to = out + 4 * (row * width + x);
      v128.store(to, i8x16.shuffle(a, b, 0, 8, 16, 24, 1, 9, 17, 25, 2, 10, 18, 26, 3, 11, 19, 27));
      v128.store(to, i8x16.shuffle(a, b, 4, 12, 20, 28, 5, 13, 21, 29, 6, 14, 22, 30, 7, 15, 23, 31), 16);
    }
  }
}

function storePixel(at: usize, levels: v128): void {
  const words = i16x8.narrow_i32x4_s(levels, levels);
  v128.store32_lane(at, i8x16.narrow_i16x8_u(words, words), 0);
}

/**
 * The means of blocks of 2^`shift` pixels square, rounded half up. They are written `right` and
 * `below` bytes apart, which is how a picture is turned or mirrored.
 */
export function cut(
  from: usize, stride: i32, shift: i32, width: i32, height: i32, out: usize, right: i32, below: i32,
): void {
  const side = 1 << shift;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const block = from + ((y * stride + 4 * x) << shift);
      const to = out + y * below + x * right;
      if (!shift) {
        store<u32>(to, load<u32>(block));
      } else if (shift === 1) {
        const pairs = i16x8.add(v128.load8x8_u(block), v128.load8x8_u(block + stride));
        const sum = i16x8.add(pairs, i64x2.shuffle(pairs, pairs, 1, 0));
        const mean = i16x8.shr_u(i16x8.add(sum, i16x8.splat(2)), 2);
        v128.store32_lane(to, i8x16.narrow_i16x8_u(mean, mean), 0);
      } else {
        let sum = i32x4.splat((side * side) >> 1);
        for (let row = block, end = block + side * stride; row < end; row += stride) {
          for (let at = row; at < row + 4 * side; at += 8) {
            const pair = v128.load8x8_u(at);
            sum = i32x4.add(sum, i32x4.add(i32x4.extend_low_i16x8_u(pair), i32x4.extend_high_i16x8_u(pair)));
          }
        }
        storePixel(to, i32x4.shr_u(sum, 2 * shift));
      }
    }
  }
}

/** `starts`, `counts`, `weights` and `span` are a filter of `views.ts`. */
export function resizeAcross(
  from: usize, stride: i32, width: i32, height: i32, out: usize,
  starts: usize, counts: usize, weights: usize, span: i32,
): void {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let sum = i32x4.splat(1 << (PRECISION - 1));
      let at = from + y * stride + 4 * load<i32>(starts + 4 * x);
      let weight = weights + 4 * x * span;
      for (const end = at + 4 * load<i32>(counts + 4 * x); at < end; at += 4, weight += 4) {
        const pixel = i32x4.extend_low_i16x8_u(v128.load8x8_u(at));
        sum = i32x4.add(sum, i32x4.mul(pixel, v128.load32_splat(weight)));
      }
      storePixel(out + 4 * (y * width + x), i32x4.shr_s(sum, PRECISION));
    }
  }
}

export function resizeDown(
  from: usize, stride: i32, width: i32, height: i32, out: usize,
  starts: usize, counts: usize, weights: usize, span: i32,
): void {
  for (let y = 0; y < height; y++) {
    const top = from + stride * load<i32>(starts + 4 * y);
    const count = load<i32>(counts + 4 * y);
    for (let x = 0; x < width; x += 2) {
      let first = i32x4.splat(1 << (PRECISION - 1));
      let second = first;
      for (let k = 0; k < count; k++) {
        const pair = v128.load8x8_u(top + k * stride + 4 * x);
        const weight = v128.load32_splat(weights + 4 * (y * span + k));
        first = i32x4.add(first, i32x4.mul(i32x4.extend_low_i16x8_u(pair), weight));
        second = i32x4.add(second, i32x4.mul(i32x4.extend_high_i16x8_u(pair), weight));
      }
      const words = i16x8.narrow_i32x4_s(i32x4.shr_s(first, PRECISION), i32x4.shr_s(second, PRECISION));
      v128.store64_lane(out + 4 * (y * width + x), i8x16.narrow_i16x8_u(words, words), 0);
    }
  }
}

/** Into three planes that are `apart` bytes apart. */
export function split(from: usize, stride: i32, width: i32, height: i32, out: usize, apart: i32): void {
  const order = i8x16(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += 4) {
      const bands = v128.swizzle(v128.load(from + y * stride + 4 * x), order);
      const to = out + y * width + x;
      v128.store32_lane(to, bands, 0);
      v128.store32_lane(to + apart, bands, 1);
      v128.store32_lane(to + 2 * apart, bands, 2);
    }
  }
}
