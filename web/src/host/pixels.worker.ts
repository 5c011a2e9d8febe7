/** One of these runs per core. It decodes pictures, takes their views, and runs the models. */
import { expose, transfer } from "comlink";
import wasm from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { asInputError } from "./errors";
import { toJpeg } from "./jpeg-out";
import { checkSize } from "./pictures/limits";
import { openSource } from "./pictures/open";
import { displayedSize } from "./pictures/orientation";
import { Picture } from "./pictures/picture";
import { blank, type Grey, type Region, type View } from "./views";

// Threads within a graph need headers that static hosts do not set. Workers need none.
env.wasm.numThreads = 1;
env.wasm.wasmPaths = { wasm: new URL(wasm, import.meta.url).href };

export type Outputs = Record<string, Float32Array>;

const UNIT = Float32Array.from({ length: 256 }, (_, level) => level / 255);
const WARM_UP_RUNS = 2;
const scratch = new Float32Array(1 << 18);
const sessions = new Map<string, InferenceSession>();
const pictures = new Map<number, Picture>();
let running: Promise<unknown> = Promise.resolve();

async function decoding<T>(work: Promise<T>): Promise<T> {
  return work.catch((error) => Promise.reject(asInputError(error)));
}

function picture(id: number): Picture {
  const found = pictures.get(id);
  if (!found) throw new Error("the picture is closed");
  return found;
}

function toUnit(levels: Uint8Array, values: Float32Array): Float32Array {
  const unit = UNIT;
  for (let i = 0; i < levels.length; i++) values[i] = unit[levels[i]];
  return values;
}

async function infer(model: string, { width, height, data }: Grey): Promise<Outputs> {
  // onnxruntime-web allows one run at a time, so they can share a buffer.
  const run = running.then(() => {
    const values =
      data.length > scratch.length
        ? new Float32Array(data.length)
        : scratch.subarray(0, data.length);
    const image = new Tensor(toUnit(data, values), [1, 1, height, width]);
    return (sessions.get(model) as InferenceSession).run({ image });
  });
  running = run.catch(() => {});
  return Object.fromEntries(
    Object.entries(await run).map(([name, tensor]) => [name, tensor.data as Float32Array]),
  );
}

/** With a model's name, its outputs for the view. With null, the view as a JPEG. */
const use = (model: string | null, view: Grey) => (model ? infer(model, view) : toJpeg(view));

const pixels = {
  async load(model: string, graph: Uint8Array) {
    sessions.set(model, await InferenceSession.create(graph));
    // The browser optimises WebAssembly once it has run for a while. Python is still starting now.
    for (let run = 0; run < WARM_UP_RUNS; run++) await infer(model, blank(768, 256));
  },

  /** Reads the header only. */
  async open(id: number, file: Blob) {
    const source = await decoding(openSource(file));
    const plan = checkSize(source.width * source.height, source.workingBytes);
    pictures.set(id, new Picture(source));
    return { size: displayedSize(source), ...plan };
  },

  hold: (id: number) => decoding(picture(id).hold()),
  prepare: (id: number, regions: Region[]) => decoding(picture(id).prepare(regions)),
  close: (id: number) => void pictures.delete(id),

  async take(id: number, view: View): Promise<Grey> {
    const [grey] = await decoding(picture(id).take([view]));
    return transfer(grey, [grey.data.buffer]);
  },

  use,

  async takeAndUse(id: number, model: string | null, views: View[]) {
    return Promise.all((await decoding(picture(id).take(views))).map((grey) => use(model, grey)));
  },

  /** A stored crop as a grey PNG. */
  async toPng(jpeg: Blob): Promise<Uint8Array> {
    const [source, { encode }] = await Promise.all([openSource(jpeg), import("fast-png")]);
    const { width, height } = source;
    const data = new Uint8Array(width * height);
    let y = 0;
    await source.read((row) => data.set(row, y++ * width));
    return encode({ width, height, data, channels: 1 });
  },
};

export type Pixels = typeof pixels;

addEventListener("message", ({ ports }: MessageEvent) => expose(pixels, ports[0]));
