/**
 * A JPEG's luma plane, row by row. Browsers and libraries decode to RGBA, whole: 2.2 GB for A4 at
 * 2400 dpi. The scans of a progressive file are read side by side, so it too needs only a strip.
 */
import { damaged } from "../errors";
import { inverseDct } from "./jpeg-idct";
import { huffmanTable, Scan, type ScanHeader, ZIGZAG } from "./jpeg-scan";
import { BYTES_PER_PIXEL, rawOf, rowsOf } from "./native";
import { exifOrientation } from "./orientation";
import { bytesOf, type Source, textOf } from "./source";

const [BASELINE, EXTENDED, PROGRESSIVE, HUFFMAN] = [0xc0, 0xc1, 0xc2, 0xc4];
const [END, SCAN, QUANTISATION, RESTART, EXIF, ADOBE] = [0xd9, 0xda, 0xdb, 0xdd, 0xe1, 0xee];
const COMMENT = 0xfe;
// Real files have about ten. Each costs a pass over the picture.
const MAX_SCANS = 100;

const word = (bytes: Uint8Array, at: number) => (bytes[at] << 8) | bytes[at + 1];

function nextMarker(bytes: Uint8Array, from: number): number {
  for (let at = bytes.indexOf(0xff, from); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const code = bytes[at + 1];
    if (code && code !== 0xff && code >> 3 !== 26) return at;
  }
  return bytes.length;
}

function* segments(bytes: Uint8Array): Generator<[marker: number, body: Uint8Array, end: number]> {
  for (let at = nextMarker(bytes, 2); at < bytes.length; ) {
    const end = at + 2 + word(bytes, at + 2);
    yield [bytes[at + 1], bytes.subarray(at + 4, end), end];
    at = bytes[at + 1] === END ? bytes.length : nextMarker(bytes, end);
  }
}

function frameOf(bytes: Uint8Array) {
  let hasTables = false;
  let [orientation, isRgb, frame, kind] = [0, false, bytes.subarray(0, 0), 0];
  for (const [marker, body] of segments(bytes)) {
    if (marker === SCAN) break;
    // Frames from USB microscopes leave their code tables out.
    hasTables ||= marker === HUFFMAN;
    if (marker === EXIF && textOf(body, 0, 4) === "Exif")
      orientation ||= exifOrientation(body.subarray(6));
    if (marker === ADOBE && textOf(body, 0, 5) === "Adobe") isRgb = body[11] === 0;
    if (marker >> 4 === 0xc && marker !== HUFFMAN && marker !== 0xcc)
      [frame, kind] = [body, marker];
  }
  if (frame.length < 9) throw damaged("no header");
  const components = Array.from({ length: frame[5] }, (_, i) => ({
    id: frame[6 + 3 * i],
    across: frame[5] > 1 ? frame[7 + 3 * i] >> 4 : 1,
    down: frame[5] > 1 ? frame[7 + 3 * i] & 15 : 1,
    table: frame[8 + 3 * i],
  }));
  const [luma] = components;
  if (!luma?.across || !luma.down) throw damaged("an invalid header");
  const hasLuma =
    hasTables &&
    [BASELINE, EXTENDED, PROGRESSIVE].includes(kind) &&
    frame[0] === 8 &&
    (components.length === 1 || (components.length === 3 && !isRgb && luma.id !== 0x52)) &&
    components.every(({ across, down }) => across <= luma.across && down <= luma.down);
  const size = { width: word(frame, 3), height: word(frame, 1) };
  return { ...size, orientation, components, hasLuma, progressive: kind === PROGRESSIVE };
}
type Frame = ReturnType<typeof frameOf>;

/** The scans that hold luma, and its quantisation steps. */
function scansOf(bytes: Uint8Array, { components, progressive }: Frame) {
  const [codes, quantisation] = [new Map<number, Uint16Array>(), new Map<number, Int32Array>()];
  const none = new Uint16Array(0);
  const scans: Scan[] = [];
  let restartInterval = 0;
  let ended = false;
  let steps: Int32Array | undefined;
  for (const [marker, body, start] of segments(bytes)) {
    ended = marker === END;
    if (marker === RESTART) restartInterval = word(body, 0);
    for (let at = 0; marker === HUFFMAN && at < body.length; ) {
      const counts = body.subarray(at + 1, at + 17);
      codes.set(body[at], huffmanTable(counts, body.subarray(at + 17)));
      at += 17 + counts.reduce((sum, count) => sum + count, 0);
    }
    for (let at = 0; marker === QUANTISATION && at < body.length; at += body[at] >> 4 ? 129 : 65) {
      const table = new Int32Array(64);
      for (let k = 0; k < 64; k++) {
        table[ZIGZAG[k]] = body[at] >> 4 ? word(body, at + 1 + 2 * k) : body[at + 1 + k];
      }
      quantisation.set(body[at] & 15, table);
    }
    if (marker !== SCAN) continue;
    const parts = Array.from({ length: body[0] }, (_, i) => {
      const place = components.findIndex(({ id }) => id === body[1 + 2 * i]);
      const { across, down } = body[0] > 1 ? components[place] : { across: 1, down: 1 };
      const [dc, ac] = [codes.get(body[2 + 2 * i] >> 4), codes.get(16 | (body[2 + 2 * i] & 15))];
      return { luma: place === 0, across, down, dc: dc ?? none, ac: ac ?? none, prediction: 0 };
    });
    if (!parts.some((part) => part.luma)) continue;
    const [first, last, bits] = progressive ? body.subarray(-3) : [0, 63, 0];
    const band = { first, last: Math.min(last, 63), refines: bits > 15, shift: bits & 15 };
    const end = nextMarker(bytes, start);
    const header: ScanHeader = { parts, progressive, ...band, restartInterval, start, end };
    steps ??= quantisation.get(components[0].table);
    if (scans.push(new Scan(bytes, header)) > MAX_SCANS) throw damaged("too many scans");
  }
  if (progressive && !ended) throw damaged("the file ends early");
  if (!steps) throw damaged("no picture data");
  return { scans, steps };
}

const chroma = new Int16Array(64);

/** One row of coding units, into `values` that has `columns` blocks to a row. */
function readUnits(scan: Scan, units: number, values: Int16Array, start: number, columns: number) {
  for (let unit = 0; unit < units; unit++) {
    scan.startUnit();
    for (const part of scan.header.parts) {
      for (let y = 0; y < part.down; y++) {
        for (let x = 0; x < part.across; x++) {
          if (part.luma)
            scan.block(part, values, 64 * (start + y * columns + unit * part.across + x));
          else scan.block(part, chroma, 0);
        }
      }
    }
  }
  scan.checkComplete();
}

function decode(bytes: Uint8Array, frame: Frame, row: (grey: Uint8Array) => void) {
  const { scans, steps } = scansOf(bytes, frame);
  const { width, height } = frame;
  const { across, down } = frame.components[0];
  const units = Math.ceil(width / (8 * across));
  const columns = units * across;
  const values = new Int16Array(64 * columns * down);
  const pixels = new Uint8ClampedArray(values.length);
  for (let top = 0; top < height; top += 8 * down) {
    const rows = Math.min(8 * down, height - top);
    values.fill(0);
    for (const scan of scans) {
      if (scan.header.parts.length > 1) readUnits(scan, units, values, 0, columns);
      else {
        for (let y = 0; 8 * y < rows; y++)
          readUnits(scan, Math.ceil(width / 8), values, y * columns, columns);
      }
    }
    for (let y = 0; y < down; y++) {
      for (let x = 0; x < columns; x++) {
        inverseDct(
          values,
          64 * (y * columns + x),
          steps,
          pixels,
          64 * y * columns + 8 * x,
          8 * columns,
        );
      }
    }
    for (let y = 0; y < rows; y++) row(new Uint8Array(pixels.buffer, 8 * columns * y, width));
  }
}

/** Without its EXIF block, so that no browser turns it. A browser would fill a missing end with grey. */
async function bare(file: Blob): Promise<Blob> {
  const bytes = await bytesOf(file);
  for (const [marker, body, end] of segments(bytes)) {
    if (marker === END) return new Blob([bytes]);
    if (marker === EXIF) bytes[end - body.length - 3] = COMMENT;
  }
  throw damaged("the file ends early");
}

export async function open(file: Blob): Promise<Source> {
  // Thumbnails and profiles come before the frame's header, and rarely pass a megabyte.
  const frame = frameOf(await bytesOf(file, 0, 8 << 20));
  const { width, height, orientation } = frame;
  const raw = () => bare(file).then(rawOf);
  const read: Source["read"] = async (row) =>
    frame.hasLuma
      ? decode(await bytesOf(file), frame, (grey) => row(grey, 0))
      : rowsOf(await raw(), row);
  const workingBytes = frame.hasLuma ? file.size : BYTES_PER_PIXEL * width * height;
  return { width, height, orientation, workingBytes, read, raw };
}
