/** The models of one pixel worker. */
import wasm from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { checkedGraph, notStored, type Release } from "./models";
import type { Grey } from "./views";

// Threads within a graph need headers that static hosts do not set. Workers need none.
env.wasm.numThreads = 1;
env.wasm.wasmPaths = { wasm: new URL(wasm, import.meta.url).href };

export type Outputs = Record<string, Float32Array>;

const UNIT = Float32Array.from({ length: 256 }, (_, level) => level / 255);
const models = new Map<string, Release & { session?: Promise<InferenceSession> }>();
let scratch = new Float32Array(1 << 18);
let running: Promise<unknown> = Promise.resolve();

/** onnxruntime-web allows one call at a time, so runs can share a buffer. */
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = running.then(work);
  running = result.catch(() => {});
  return result;
}

export function offer(model: string, release: Release): void {
  models.get(model)?.session?.then(
    (old) => inTurn(() => old.release()),
    () => {},
  );
  models.set(model, release);
}

/** Made at first use, since the largest takes seconds and much memory. */
function sessionOf(model: string): Promise<InferenceSession> {
  const own = models.get(model) ?? notStored();
  own.session ??= checkedGraph(model, own)
    .then((graph) => inTurn(() => InferenceSession.create(graph)))
    .catch((error) => {
      own.session = undefined;
      throw error;
    });
  return own.session;
}

function toUnit(levels: Uint8Array, values: Float32Array) {
  const unit = UNIT;
  for (let i = 0; i < levels.length; i++) values[i] = unit[levels[i]];
}

/** `stack` has pictures of one size, each as one plane or three. */
async function tensors(model: string, stack: Grey[][]) {
  const session = await sessionOf(model);
  return inTurn(() => {
    const [planes, { width, height }] = [stack.flat(), stack[0][0]];
    const count = planes.length * width * height;
    if (count > scratch.length) scratch = new Float32Array(count);
    for (const [i, { data }] of planes.entries()) toUnit(data, scratch.subarray(i * data.length));
    const shape = [stack.length, stack[0].length, height, width];
    return session.run({ [session.inputNames[0]]: new Tensor(scratch.subarray(0, count), shape) });
  });
}

export async function infer(model: string, stack: Grey[][]): Promise<Outputs> {
  const outputs = Object.entries(await tensors(model, stack));
  return Object.fromEntries(outputs.map(([name, { data }]) => [name, data as Float32Array]));
}

/** The model's one output, which is a picture in 0 to 1. */
export async function combine(model: string, stack: Grey[][]): Promise<Grey[]> {
  const [{ data, dims }] = Object.values(await tensors(model, stack));
  const [height, width] = dims.slice(2);
  return [0, 1, 2].map((band) => {
    const values = (data as Float32Array).subarray(band * width * height);
    // This kind of array rounds a half to the even neighbour, as numpy does.
    const levels = new Uint8ClampedArray(width * height);
    for (let i = 0; i < levels.length; i++) levels[i] = Math.fround(values[i] * 255);
    return { width, height, data: new Uint8Array(levels.buffer) };
  });
}
