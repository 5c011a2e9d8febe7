/** PNG row by row. The libraries decode it whole, which for a large scan is gigabytes. */
import { damaged } from "../errors";
import { bandsOf, type Layout, luma, onWhite, ramp, toGrey } from "./grey";
import { exifOrientation } from "./orientation";
import { bytesOf, type Source, textOf, viewOf } from "./source";

const BLOCK = 4 << 20;
// Inflating is not interrupted within a piece, and may give a thousand times its size.
const PIECE = 1 << 16;
const CHANNELS: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
/** The first column and row of each interlaced pass, and their steps. */
// biome-ignore format: a table
const ADAM7 = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

/** Each chunk's kind and body. Pixel data comes in pieces. */
async function* chunks(file: Blob): AsyncGenerator<[string, Uint8Array<ArrayBuffer>]> {
  let [block, blockStart] = [new Uint8Array(0), 0];
  const read = async (start: number, length: number) => {
    if (start + length > blockStart + block.length) {
      [block, blockStart] = [await bytesOf(file, start, start + Math.max(length, BLOCK)), start];
      if (block.length < length) throw damaged("the file ends early");
    }
    return block.subarray(start - blockStart, start - blockStart + length);
  };
  for (let at = 8; at < file.size; at += 4) {
    const head = await read(at, 8);
    const [kind, end] = [textOf(head, 4, 4), at + 8 + viewOf(head).getUint32(0)];
    if (kind === "IEND") return;
    for (at += 8; at < end; at = Math.min(end, at + PIECE)) {
      yield [kind, await read(at, Math.min(PIECE, end - at))];
    }
  }
}

function layoutOf(header: Map<string, Uint8Array>, depth: number, type: number): Layout {
  const [palette, clear] = [header.get("PLTE"), header.get("tRNS")];
  const layout: Layout = { depth, channels: CHANNELS[type] };
  if (!layout.channels || ![1, 2, 4, 8, 16].includes(depth)) throw damaged("an unknown pixel type");
  if (type === 4 || type === 6) layout.alpha = layout.channels - 1;
  if (type === 2 || type === 6) layout.colour = [0, 1, 2];
  if (type === 2 && clear && depth === 8) layout.clear = [clear[1], clear[3], clear[5]];
  if (type === 3 && palette) {
    layout.levels = new Uint8Array(256).map((_, i) =>
      onWhite(luma(palette[3 * i], palette[3 * i + 1], palette[3 * i + 2]), clear?.[i] ?? 255),
    );
    layout.palette = [0, 1, 2].map((band) =>
      new Uint8Array(256).map((_, i) => onWhite(palette[3 * i + band], clear?.[i] ?? 255)),
    );
  } else if (type === 0 && (depth < 8 || (clear && depth === 8))) {
    layout.levels = ramp(depth);
    if (clear) layout.levels[clear[1]] = 255;
  }
  return layout;
}

function paeth(row: Uint8Array, above: Uint8Array, step: number) {
  for (let channel = 0; channel < step; channel++) {
    let left = 0;
    let corner = 0;
    for (let i = channel; i < row.length; i += step) {
      const up = above[i];
      // The same choice as the standard's, with masks instead of branches that noise would defeat.
      const threshold = 3 * corner - left - up;
      const gap = (left - up) & ((left - up) >> 31);
      const low = up + gap;
      const high = left - gap;
      const near = low ^ ((low ^ corner) & ((threshold - high) >> 31));
      left = (row[i] + (high ^ ((high ^ near) & ((low - threshold) >> 31)))) & 255;
      row[i] = left;
      corner = up;
    }
  }
}

function unfilter(kind: number, row: Uint8Array, above: Uint8Array, step: number) {
  if (kind === 1) for (let i = step; i < row.length; i++) row[i] += row[i - step];
  else if (kind === 2) for (let i = 0; i < row.length; i++) row[i] += above[i];
  else if (kind === 3) {
    for (let i = 0; i < row.length; i++) row[i] += (above[i] + (i < step ? 0 : row[i - step])) >> 1;
  } else if (kind === 4) paeth(row, above, step);
  else if (kind) throw damaged("an unknown row filter");
}

function inflated(file: Blob): ReadableStreamDefaultReader<Uint8Array> {
  const all = chunks(file);
  const pieces = new ReadableStream<BufferSource>({
    async pull(controller) {
      let next = await all.next();
      while (!next.done && next.value[0] !== "IDAT") next = await all.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value[1]);
    },
  });
  return pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
}

/** Reads the rows of one picture or interlaced pass after another. */
function passReader(stream: ReadableStreamDefaultReader<Uint8Array>, bands: Layout[]) {
  const bits = bands[0].depth * bands[0].channels;
  let rest: Uint8Array = new Uint8Array(0);
  return async (
    width: number,
    height: number,
    each: (levels: Uint8Array, band: number, y: number) => void,
  ) => {
    const length = 1 + Math.ceil((width * bits) / 8);
    let [line, above] = [new Uint8Array(length), new Uint8Array(length)];
    const grey = new Uint8Array(width);
    for (let y = 0; y < height && width > 0; y++, [line, above] = [above, line]) {
      for (let filled = 0; filled < length; ) {
        if (!rest.length) {
          const { value } = await stream.read();
          if (!value) throw damaged("rows are missing");
          rest = value;
        }
        const part = rest.subarray(0, length - filled);
        line.set(part, filled);
        filled += part.length;
        rest = rest.subarray(part.length);
      }
      unfilter(line[0], line.subarray(1), above.subarray(1), Math.ceil(bits / 8));
      for (const [band, layout] of bands.entries()) {
        toGrey(line.subarray(1), layout, grey);
        each(grey, band, y);
      }
    }
  };
}

export async function open(file: Blob): Promise<Source> {
  const header = new Map<string, Uint8Array>();
  for await (const [kind, body] of chunks(file)) {
    if (kind === "IDAT") break;
    if (!header.has(kind)) header.set(kind, body);
  }
  const [basics, exif] = [header.get("IHDR"), header.get("eXIf")];
  if (!basics) throw damaged("no header");
  const [width, height] = [viewOf(basics).getUint32(0), viewOf(basics).getUint32(4)];
  const [layout, interlaced] = [layoutOf(header, basics[8], basics[9]), basics[12] === 1];

  const read: Source["read"] = async (row, inColour) => {
    const [stream, bands] = [inflated(file), bandsOf(layout, inColour)];
    const pass = passReader(stream, bands);
    if (interlaced) {
      const wholes = bands.map(() => new Uint8Array(width * height));
      for (const [left, top, dx, dy] of ADAM7) {
        await pass(
          Math.ceil((width - left) / dx),
          Math.ceil((height - top) / dy),
          (grey, band, y) => {
            const start = (top + y * dy) * width + left;
            for (let x = 0; x < grey.length; x++) wholes[band][start + x * dx] = grey[x];
          },
        );
      }
      for (const [band, whole] of wholes.entries()) {
        for (let y = 0; y < height; y++) row(whole.subarray(y * width, (y + 1) * width), band);
      }
    } else await pass(width, height, row);
    await stream.cancel().catch(() => {});
  };
  const orientation = exif ? exifOrientation(exif) : 1;
  return { width, height, orientation, workingBytes: interlaced ? width * height : 0, read };
}
