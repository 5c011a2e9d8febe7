/** One scan of a JPEG: its Huffman-coded bits to the coefficients of luma blocks. */
import { damaged } from "../errors";

/** The place in a block of each coefficient in coding order. The tail absorbs damaged runs. */
export const ZIGZAG = Uint8Array.from([
  ...Array.from({ length: 64 }, (_, place) => place).sort((a, b) => {
    const diagonal = (a >> 3) + (a & 7);
    return diagonal - (b >> 3) - (b & 7) || (diagonal % 2 ? a - b : b - a);
  }),
  ...Array<number>(16).fill(63),
]);

/** From the next 16 bits to a code's length times 256 plus its symbol, or 0 for no code. */
export function huffmanTable(counts: Uint8Array, symbols: Uint8Array): Uint16Array {
  const table = new Uint16Array(1 << 16);
  for (let length = 1, at = 0, next = 0; length <= 16; length++) {
    for (let i = 0; i < counts[length - 1]; i++, at += 1 << (16 - length)) {
      table.fill((length << 8) | symbols[next++], at, at + (1 << (16 - length)));
    }
  }
  return table;
}

export interface Part {
  luma: boolean;
  /** Blocks across and down in one coding unit. */
  across: number;
  down: number;
  dc: Uint16Array;
  ac: Uint16Array;
  prediction: number;
}

export interface ScanHeader {
  parts: Part[];
  progressive: boolean;
  first: number;
  last: number;
  refines: boolean;
  shift: number;
  restartInterval: number;
  start: number;
  end: number;
}

export class Scan {
  private at: number;
  private bits = 0;
  private count = 0;
  /** Zero bits made up past a marker. Using one means that data is missing. */
  private padding = 0;
  private emptyRun = 0;
  private units = 0;

  constructor(
    private readonly bytes: Uint8Array,
    readonly header: ScanHeader,
  ) {
    this.at = header.start;
    for (const part of header.parts) part.prediction = 0;
  }

  private fill() {
    while (this.count <= 16) {
      let byte = this.bytes[this.at];
      if (this.at >= this.header.end || (byte === 0xff && this.bytes[this.at + 1] !== 0)) {
        byte = 0;
        this.padding += 8;
      } else this.at += byte === 0xff ? 2 : 1;
      this.bits = (this.bits << 8) | byte;
      this.count += 8;
    }
  }

  private take(length: number): number {
    if (this.count < length) this.fill();
    this.count -= length;
    return (this.bits >> this.count) & ((1 << length) - 1);
  }

  private signed(length: number): number {
    const value = this.take(length);
    return length && value < 1 << (length - 1) ? value + 1 - (1 << length) : value;
  }

  private symbol(table: Uint16Array): number {
    if (this.count < 16) this.fill();
    const entry = table[(this.bits >> (this.count - 16)) & 0xffff];
    if (!entry) throw damaged("an invalid code");
    this.count -= entry >> 8;
    return entry & 255;
  }

  /** Call before each coding unit. */
  startUnit(): void {
    const { restartInterval, parts, end } = this.header;
    if (restartInterval && this.units && this.units % restartInterval === 0) {
      this.checkComplete();
      while (
        this.at < end &&
        !(this.bytes[this.at] === 0xff && this.bytes[this.at + 1] >> 3 === 26)
      ) {
        this.at++;
      }
      this.at += 2;
      this.count = this.padding = this.emptyRun = 0;
      for (const part of parts) part.prediction = 0;
    }
    this.units++;
  }

  checkComplete(): void {
    if (this.count < this.padding) throw damaged("the picture's data ends early");
  }

  block(part: Part, values: Int16Array, block: number): void {
    const { first, last, refines, shift } = this.header;
    if (first === 0 && refines) values[block] |= this.take(1) << shift;
    else if (first === 0) {
      part.prediction += this.signed(this.symbol(part.dc) & 15);
      values[block] = part.prediction << shift;
    }
    if (last === 0) return;
    if (refines) this.refine(part.ac, values, block);
    else if (this.emptyRun) this.emptyRun--;
    else this.details(part.ac, values, block);
  }

  private details(table: Uint16Array, values: Int16Array, block: number) {
    const { first, last, shift, progressive } = this.header;
    for (let k = first || 1; k <= last; k++) {
      const symbol = this.symbol(table);
      const zeros = symbol >> 4;
      k += zeros;
      if (symbol & 15) values[block + ZIGZAG[k]] = this.signed(symbol & 15) << shift;
      else if (zeros < 15) {
        if (progressive) this.emptyRun = (1 << zeros) + this.take(zeros) - 1;
        return;
      }
    }
  }

  /** One more bit for each known coefficient, and the new ones between them. */
  private refine(table: Uint16Array, values: Int16Array, block: number) {
    const { first, last, shift } = this.header;
    const bit = 1 << shift;
    for (let k = first; k <= last; k++) {
      let zeros = 64;
      let fresh = 0;
      if (!this.emptyRun) {
        const symbol = this.symbol(table);
        const run = symbol >> 4;
        if (symbol & 15) fresh = this.take(1) ? bit : -bit;
        if (fresh || run === 15) zeros = run;
        else this.emptyRun = (1 << run) + this.take(run);
      }
      for (; k <= last; k++) {
        const at = block + ZIGZAG[k];
        if (!values[at]) {
          if (--zeros < 0) break;
        } else if (this.take(1) && !(values[at] & bit)) values[at] += values[at] > 0 ? bit : -bit;
      }
      if (fresh) values[block + ZIGZAG[k]] = fresh;
    }
    if (this.emptyRun) this.emptyRun--;
  }
}
