/** The functions of `web/kernels/colour.ts`, and their memory. */
import { fetchBytes } from "../models";
import url from "./kernels.wasm?url";

/** Between buffers, for the loops that run past their ends. */
const SLACK = 64;
const PAGE = 1 << 16;
/** WebAssembly's memory never shrinks, so one that a large picture has swollen is let go. */
const KEPT_BYTES = 200e6;

type Name = "fromYuv" | "cut" | "resizeAcross" | "resizeDown" | "split";
type Exports = Record<Name, (...values: number[]) => void> & { memory: WebAssembly.Memory };

/** Pixels of four bytes in the kernels' memory. */
export interface Block {
  at: number;
  stride: number;
  width: number;
  height: number;
}

export class Bench {
  readonly run: Exports;
  /** The first free byte. Setting it back frees all that was taken since. */
  top = 0;
  /** A picture that is still at the bottom of the memory, from the last view. */
  held?: { key: symbol; block: Block; top: number };

  constructor(module: WebAssembly.Module) {
    this.run = new WebAssembly.Instance(module).exports as unknown as Exports;
  }

  /** Valid until more is taken. */
  get bytes() {
    return new Uint8Array(this.run.memory.buffer);
  }

  take(length: number): number {
    const at = this.top;
    this.top += SLACK * Math.ceil(length / SLACK + 1);
    const missing = this.top - this.run.memory.buffer.byteLength;
    if (missing > 0) this.run.memory.grow(Math.ceil(missing / PAGE));
    return at;
  }

  put({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const at = this.take(byteLength);
    this.bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    return at;
  }

  block(width: number, height: number): Block {
    return { at: this.take(4 * width * height), stride: 4 * width, width, height };
  }
}

let compiled: WebAssembly.Module | undefined;
let current: Bench | undefined;

export async function loadKernels(): Promise<void> {
  compiled ??= await WebAssembly.compile(await fetchBytes(new URL(url, import.meta.url).href));
}

export function onBench<T>(work: (bench: Bench) => T): T {
  current ??= new Bench(compiled as WebAssembly.Module);
  try {
    return work(current);
  } finally {
    if (current.run.memory.buffer.byteLength > KEPT_BYTES) current = undefined;
  }
}
