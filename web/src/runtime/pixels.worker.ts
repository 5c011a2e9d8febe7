/** One of these runs per core. It decodes pictures, takes their views, and runs the models. */
import { expose, transfer } from "comlink";
import { asInputError } from "./errors";
import { combine, infer, type Outputs, offer } from "./inference";
import { toJpeg } from "./jpeg-out";
import { checkSize, mostPixels } from "./pictures/limits";
import { openSource } from "./pictures/open";
import { displayedSize } from "./pictures/orientation";
import { Picture } from "./pictures/picture";
import { type Origin, Scene } from "./pictures/scene";
import { blank, type Grey, type Region, type View } from "./views";

const WARM_UP_RUNS = 2;
const pictures = new Map<number, Picture>();
const scenes = new Map<number, Promise<Scene>>();

async function decoding<T>(work: Promise<T>): Promise<T> {
  return work.catch((error) => Promise.reject(asInputError(error)));
}

function opened<T>(all: Map<number, T>, id: number): T {
  const found = all.get(id);
  if (!found) throw new Error("the picture is closed");
  return found;
}

const picture = (id: number) => opened(pictures, id);

/** A scene's origin comes with the first call about it, which saves a round trip for each frame. */
function scene(id: number, origin?: Origin): Promise<Scene> {
  if (origin) scenes.set(id, decoding(Scene.of(origin)));
  return opened(scenes, id);
}

const moved = (planes: Grey[]) =>
  transfer(
    planes,
    planes.map((plane) => plane.data.buffer),
  );

/** With a model's name, its outputs for the view. With null, the view as a JPEG. */
const use = (model: string | null, ...planes: Grey[]): Promise<Outputs | ArrayBuffer> =>
  model ? infer(model, [planes]) : toJpeg(planes);

const pixels = {
  offer,
  limit: (given: typeof mostPixels) => void Object.assign(mostPixels, given),
  infer,
  combine: async (model: string, stack: Grey[][]) => moved(await combine(model, stack)),

  /** The browser optimises WebAssembly once it has run for a while. Python is still starting now. */
  async warmUp(model: string) {
    for (let run = 0; run < WARM_UP_RUNS; run++) await use(model, blank(768, 256));
  },

  /** The seconds that each of several runs takes, on an input of that shape. */
  async time(model: string, [count, bands, height, width]: number[], runs: number) {
    const plane = blank(width, height);
    plane.data.set(plane.data.map((_, i) => Math.imul(i, 0x9e3779b1) >>> 24));
    const [stack, seconds] = [Array(count).fill(Array(bands).fill(plane)), [] as number[]];
    for (let run = 0; run < runs; run++) {
      const start = performance.now();
      await infer(model, stack);
      seconds.push((performance.now() - start) / 1000);
    }
    return seconds;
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
  close: (id: number) => void (pictures.delete(id) || scenes.delete(id)),

  async take(id: number, view: View): Promise<Grey> {
    const [grey] = await decoding(picture(id).take([view]));
    return transfer(grey, [grey.data.buffer]);
  },

  use,

  async takeAndUse(id: number, model: string | null, views: View[]) {
    return Promise.all((await decoding(picture(id).take(views))).map((grey) => use(model, grey)));
  },

  sceneSize: async (id: number, origin?: Origin) => (await scene(id, origin)).size,

  takeColour: async (id: number, origin: Origin | undefined, view: View) =>
    moved((await scene(id, origin)).take(view)),

  useColour: async (id: number, origin: Origin | undefined, model: string | null, view: View) =>
    use(model, ...(await scene(id, origin)).take(view)),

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
