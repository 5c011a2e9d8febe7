/** TIFF, a strip or a row of tiles at a time. */
import { fromBlob, type GeoTIFFImage, getDecoder } from "geotiff";
import { damaged, Refused } from "../errors";
import { bandsOf, type Layout, luma, ramp, toGrey } from "./grey";
import { decodeLzw } from "./lzw";
import { bytesOf, type Source, viewOf } from "./source";

const [WHITE_IS_ZERO, RGB, PALETTE, YCBCR] = [0, 2, 3, 6];
const [RAW, LZW, JPEG] = [1, 5, 7];
const LIBRARY_DECODES = [JPEG, 8, 32773, 32946];
const REDUCED_OR_MASK = 0b101;
const BATCH_BYTES = 4 << 20;

const tag = async (image: GeoTIFFImage, id: number, fallback = 0): Promise<number[]> => {
  const value: number | ArrayLike<number> = (await image.fileDirectory.loadValue(id)) ?? fallback;
  return typeof value === "number" ? [value] : Array.from(value, Number);
};

async function layoutOf(image: GeoTIFFImage, compression: number): Promise<Layout> {
  const [[depth], [kind], [format], [extra], palette] = await Promise.all([
    tag(image, 258, 1), // BitsPerSample
    tag(image, 262, 1), // PhotometricInterpretation
    tag(image, 339, 1), // SampleFormat
    tag(image, 338), // ExtraSamples
    tag(image, 320), // ColorMap
  ]);
  const known = kind <= PALETTE || (kind === YCBCR && compression === JPEG);
  if (!known || format !== 1 || ![1, 2, 4, 8, 16].includes(depth)) {
    throw new Refused("core.pixel-format");
  }
  if (![RAW, LZW, ...LIBRARY_DECODES].includes(compression)) {
    throw new Refused("core.tiff-compression");
  }
  const channels = image.getSamplesPerPixel();
  const layout: Layout = { depth, channels, littleEndian: image.littleEndian };
  const entry = (colour: number, i: number) => palette[(colour << depth) + i] >> 8;
  if (extra) layout.alpha = kind === RGB ? 3 : 1;
  if (kind === RGB) layout.colour = [0, 1, 2];
  else if (kind === PALETTE) {
    layout.levels = ramp(depth).map((_, i) => luma(entry(0, i), entry(1, i), entry(2, i)));
    layout.palette = [0, 1, 2].map((band) => ramp(depth).map((_, i) => entry(band, i)));
  } else if (kind === WHITE_IS_ZERO) layout.levels = ramp(depth).reverse();
  else if (depth < 8) layout.levels = ramp(depth);
  return layout;
}

/** Each sample was stored as its difference from the one to its left. */
function undoDifferences(row: Uint8Array, step: number, { depth, littleEndian }: Layout) {
  if (depth === 8) for (let i = step; i < row.length; i++) row[i] += row[i - step];
  else {
    const view = viewOf(row);
    for (let i = step; i < row.length; i += 2) {
      const sum = view.getUint16(i, littleEndian) + view.getUint16(i - step, littleEndian);
      view.setUint16(i, sum, littleEndian);
    }
  }
}

function interleave(planes: Uint8Array[], size: number): Uint8Array {
  const row = new Uint8Array(planes.length * planes[0].length);
  planes.forEach((plane, channel) => {
    for (let i = 0; i < plane.length; i++) {
      row[(i - (i % size)) * planes.length + channel * size + (i % size)] = plane[i];
    }
  });
  return row;
}

async function onlyPage(file: Blob): Promise<GeoTIFFImage> {
  const tiff = await fromBlob(file);
  let pages = 0;
  // Bounded, since a damaged file's pages may form a ring.
  for (let i = 0; i < 100; i++) {
    const image = await tiff.getImage(i);
    if (!((await tag(image, 254))[0] & REDUCED_OR_MASK)) pages++;
    if (!image.fileDirectory.nextIFDByteOffset) break;
  }
  if (pages > 1) throw new Refused("core.pages", { pages });
  return tiff.getImage(0);
}

export async function open(file: Blob): Promise<Source> {
  const image = await onlyPage(file);
  const [[compression], [predictor], [orientation], offsets, counts] = await Promise.all(
    [259, 317, 274, ...(image.isTiled ? [324, 325] : [273, 279])].map((id) => tag(image, id, 1)),
  );
  const layout = await layoutOf(image, compression);
  const [width, height] = [image.getWidth(), image.getHeight()];
  const [tileWidth, tileHeight] = [image.getTileWidth(), image.getTileHeight()];
  const [across, down] = [Math.ceil(width / tileWidth), Math.ceil(height / tileHeight)];
  const planes = image.planarConfiguration === 2 ? layout.channels : 1;
  const bits = (layout.depth * layout.channels) / planes;
  const rowBytes = Math.ceil((tileWidth * bits) / 8);
  // Some scanners write the whole picture as one raw strip.
  const batch =
    compression === RAW ? Math.min(tileHeight, Math.ceil(BATCH_BYTES / rowBytes)) : tileHeight;
  const parameters = {
    predictor: 1,
    JPEGTables: await image.fileDirectory.loadValue("JPEGTables"),
  };
  const decoder = await getDecoder(compression, parameters as never);

  const ycbcr = (await tag(image, 262))[0] === YCBCR;

  const read: Source["read"] = async (row, inColour) => {
    const bands = bandsOf(ycbcr && inColour ? { ...layout, colour: [0, 1, 2] } : layout, inColour);
    let [ahead, aheadStart] = [new Uint8Array(0), 0];
    /** Strips are often one row each, and a read from the file costs more than decoding one. */
    async function stored(start: number, length: number) {
      if (start < aheadStart || start + length > aheadStart + ahead.length) {
        const end = start + Math.max(length, planes > 1 ? 0 : BATCH_BYTES);
        [ahead, aheadStart] = [await bytesOf(file, start, end), start];
      }
      return ahead.subarray(start - aheadStart, start - aheadStart + length);
    }
    async function rowsOf(tile: number, first: number, rows: number) {
      const size = rows * rowBytes;
      let data: Uint8Array = await stored(
        offsets[tile] + first * rowBytes,
        compression === RAW ? size : counts[tile],
      );
      if (compression === LZW) data = decodeLzw(data, size);
      else if (compression !== RAW)
        data = new Uint8Array(await decoder.decode(data.slice().buffer));
      if (data.length < size) throw damaged("rows are missing");
      return data;
    }
    const rowsOut = bands.map(() => new Uint8Array(across * tileWidth));
    for (let top = 0; top < height; ) {
      const [band, first] = [Math.floor(top / tileHeight), top % tileHeight];
      const rows = Math.min(batch, tileHeight - first, height - top);
      const tiles = Array.from({ length: across }, (): Uint8Array[] => []);
      for (let plane = 0; plane < planes; plane++) {
        for (let x = 0; x < across; x++)
          tiles[x].push(await rowsOf((plane * down + band) * across + x, first, rows));
      }
      for (let y = 0; y < rows; y++, top++) {
        tiles.forEach((tile, x) => {
          const lines = tile.map((plane) => plane.subarray(y * rowBytes, (y + 1) * rowBytes));
          if (predictor === 2 && compression !== RAW)
            for (const line of lines) undoDifferences(line, bits / 8, layout);
          const samples = planes > 1 ? interleave(lines, bits / 8) : lines[0];
          for (const [i, out] of rowsOut.entries())
            toGrey(samples, bands[i], out.subarray(x * tileWidth, (x + 1) * tileWidth));
        });
        for (const [i, out] of rowsOut.entries()) row(out.subarray(0, width), i);
      }
    }
  };
  return {
    width,
    height,
    orientation,
    workingBytes: 2 * batch * rowBytes * across * planes,
    read,
    ycbcr,
  };
}
