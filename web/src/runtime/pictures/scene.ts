/** An open colour picture or frame. Its views are those of `views.ts`, for three bands at once. */
import type { Raw } from "../raw";
import {
  downFirst,
  filter,
  type Grey,
  halfToEven,
  place,
  type Region,
  type Size,
  type View,
} from "../views";
import { decoded, developed, narrowed } from "./colour";
import { type Bench, type Block, loadKernels, onBench } from "./kernels";
import { displayedSize, steps, storedRegion } from "./orientation";

/** A frame's `size` is the video's, as stored. A frame of another size is stretched to it. */
export type Origin = { file: Blob } | { frame: Raw | Blob; size: Size; orientation: number };

type Shape = Pick<Raw, "width" | "height" | "orientation">;

function pass(bench: Bench, from: Block, width: number, height: number): Block {
  if (from.width === width && from.height === height) return from;
  const across = from.width !== width;
  const { starts, counts, weights, span } = across
    ? filter(from.width, width)
    : filter(from.height, height);
  const [out, tables] = [
    bench.block(width, height),
    [starts, counts, weights].map((table) => bench.put(table)),
  ];
  bench.run[across ? "resizeAcross" : "resizeDown"](
    from.at,
    from.stride,
    width,
    height,
    out.at,
    ...tables,
    span,
  );
  return out;
}

function resized(bench: Bench, from: Block, [width, height]: Size): Block {
  const between: Size = downFirst(from, [width, height])
    ? [from.width, height]
    : [width, from.height];
  return pass(bench, pass(bench, from, ...between), width, height);
}

/** Step 1 of a view, as displayed. */
function cut(bench: Bench, whole: Block, shape: Shape, shown: Region): Block {
  const { left, top, reduction, ...stored } = storedRegion(shown, shape);
  const [width, height] = [stored.width / reduction, stored.height / reduction];
  const { swap, flipX, flipY } = steps(shape.orientation);
  const at = whole.at + top * whole.stride + 4 * left;
  if (reduction === 1 && !swap && !flipX && !flipY)
    return { at, stride: whole.stride, width, height };
  const out = swap ? bench.block(height, width) : bench.block(width, height);
  const [right, below] = swap ? [out.stride, 4] : [4, out.stride];
  const first = out.at + (flipX ? right * (width - 1) : 0) + (flipY ? below * (height - 1) : 0);
  bench.run.cut(
    at,
    whole.stride,
    Math.log2(reduction),
    width,
    height,
    first,
    flipX ? -right : right,
    flipY ? -below : below,
  );
  return out;
}

function borderMean(bytes: Uint8Array, { at, stride, width, height }: Block, band: number): number {
  const [first, lastRow, lastColumn] = [at + band, (height - 1) * stride, 4 * (width - 1)];
  let sum = 0;
  for (let i = first; i <= first + lastColumn; i += 4) sum += bytes[i] + bytes[i + lastRow];
  for (let i = first; i <= first + lastRow; i += stride) sum += bytes[i] + bytes[i + lastColumn];
  return halfToEven(sum / (2 * (width + height)));
}

export class Scene {
  readonly size: Size;
  private readonly key = Symbol();

  private constructor(
    private readonly raw: Raw,
    private readonly shape: Shape = raw,
  ) {
    this.size = displayedSize(shape);
  }

  static async of(origin: Origin): Promise<Scene> {
    await loadKernels();
    if ("file" in origin) return new Scene(await decoded(origin.file));
    const { frame, size, orientation } = origin;
    const raw = frame instanceof Blob ? await decoded(frame) : narrowed(frame);
    return new Scene(raw, { width: size[0], height: size[1], orientation });
  }

  private whole(bench: Bench): Block {
    if (bench.held?.key !== this.key) {
      [bench.top, bench.held] = [0, undefined];
      const block = resized(bench, developed(bench, this.raw), [
        this.shape.width,
        this.shape.height,
      ]);
      bench.held = { key: this.key, block, top: bench.top };
    }
    bench.top = bench.held.top;
    return bench.held.block;
  }

  /** Red, green and blue. */
  take(view: View): Grey[] {
    return onBench((bench) => {
      const region = cut(bench, this.whole(bench), this.shape, view.region);
      const { at, stride, width, height } = resized(bench, region, view.resized);
      const apart = width * height + 4;
      const out = bench.take(3 * apart);
      bench.run.split(at, stride, width, height, out, apart);
      const { bytes } = bench;
      return (this.raw.format.startsWith("BGR") ? [2, 1, 0] : [0, 1, 2]).map((band) => {
        const data = bytes.subarray(out + band * apart, out + band * apart + width * height);
        return place({ width, height, data }, borderMean(bytes, region, band), view);
      });
    });
  }
}
