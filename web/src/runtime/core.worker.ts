/** Runs the Python core, and is the one that talks to the pixel workers. */
import { expose, transfer, wrap } from "comlink";
import type { PyProxy } from "pyodide/ffi";
import { Host, type OpenPicture, Pool } from "./host";
import { loadRelease, type Release } from "./models";
import type { Packed } from "./packing";
import type { Pixels } from "./pixels.worker";
import { startPython } from "./python";
import { SceneHost } from "./scenes";
import type { Jobs, Kept, Reading, Shot } from "./types";
import type { Feed } from "./video/live";
import type { View } from "./views";

const WING_MODELS = ["landmarks", "finder"];

type Job = (
  host: Host,
  request: string,
  keep: (json: string, picture?: OpenPicture) => Promise<void>,
) => Promise<void>;

interface Bridge {
  call(name: string, given: Packed): PyProxy;
  run(
    name: string,
    given: Packed,
    host: SceneHost,
    send: (report: PyProxy) => unknown,
  ): Promise<PyProxy>;
}

let pool: Pool;
let site: string;
let bridge: Bridge;
let jobs: Record<keyof Jobs, Job>;
const releases: Record<string, object> = {};
const loading = new Map<string, Promise<void>>();
const running = new Map<number, { control: AbortController; host?: SceneHost; stopped?: true }>();

async function useRelease(name: string, { metadata, graph }: Release) {
  await Promise.all(pool.workers.map((worker) => worker.load(name, graph)));
  releases[name] = metadata;
}

const loadModel = async (name: string, folder: string, stem: string) =>
  useRelease(name, await loadRelease(folder, stem));

/** The shipped model, unless one of that name is there already. */
async function need(name: string) {
  if (name in releases) return;
  const load = () => loadModel(name, `${site}models/`, name).finally(() => loading.delete(name));
  await (loading.get(name) ?? loading.set(name, load()).get(name));
}

function taken(packed: PyProxy): Packed {
  const copy = packed.toJs();
  packed.destroy();
  return copy;
}

/** Ends without an error if it is cancelled. */
async function cancellable<T>(id: number, work: (signal: AbortSignal) => Promise<T>) {
  const control = new AbortController();
  running.set(id, { control });
  try {
    return await work(control.signal);
  } catch (error) {
    if (control.signal.aborted) return;
    // Python's traceback, of which the user is shown the last line.
    console.error(error);
    throw new Error(
      String((error as Error).message ?? error)
        .trim()
        .split("\n")
        .at(-1),
    );
  } finally {
    running.get(id)?.host?.close();
    running.delete(id);
  }
}

/** Turns the views that the core asks to keep into JPEGs, while their picture is open. */
async function develop(reading: Reading<Shot>, picture?: OpenPicture): Promise<Reading> {
  const shots = [reading.preview, ...reading.wings.map((wing) => wing.crop)].filter(
    (shot) => !!shot,
  );
  const jpegs = picture && shots.length ? await picture.jpegs(shots.map((shot) => shot.view)) : [];
  const kept = (shot: Shot | null): Kept | null =>
    shot && { size: shot.view.size, toPicture: shot.to_picture, jpeg: jpegs[shots.indexOf(shot)] };
  const wings = reading.wings.map((wing) => ({ ...wing, crop: kept(wing.crop) }));
  return transfer({ ...reading, preview: kept(reading.preview), wings }, jpegs);
}

const core = {
  async start(address: string, ports: MessagePort[]) {
    site = address;
    pool = new Pool(ports.map((port) => wrap<Pixels>(port)));
    const python = startPython(`${site}runtime/`).then((pyodide) => {
      pyodide.pyimport("beelens.wings.app.calls");
      bridge = pyodide.pyimport("beelens.browser.bridge");
      jobs = pyodide.pyimport("beelens.wings.app.measuring");
    });
    const models = WING_MODELS.map(async (name) => {
      await need(name);
      await Promise.all(pool.workers.map((worker) => worker.warmUp(name)));
    });
    await Promise.all([python, ...models]);
  },

  loadModel,
  useRelease,
  useShipped: (name: string) => loadModel(name, `${site}models/`, name),
  call: (name: string, given: Packed) => taken(bridge.call(name, given)),
  toPng: (jpeg: Blob) => pool.workers[0].toPng(jpeg),
  cancel: (id: number) => running.get(id)?.control.abort(),

  windUp(id: number) {
    const job = running.get(id);
    if (job) (job.host ?? job).stopped = true;
  },

  run: (
    id: number,
    job: keyof Jobs,
    files: Map<string, Blob>,
    request: unknown,
    keep: (reading: Reading) => Promise<void>,
  ) =>
    cancellable(id, (signal) =>
      jobs[job](
        new Host(pool, releases, files, signal),
        JSON.stringify(request),
        async (json, picture) => keep(await develop(JSON.parse(json), picture)),
      ),
    ),

  runOnScenes: (
    id: number,
    job: { name: string; given: Packed; files: Map<string, Blob>; models: string[] },
    report: (value: Packed) => Promise<Packed>,
    camera?: Feed,
  ) =>
    cancellable(id, async (signal) => {
      await Promise.all(job.models.map(need));
      const host = new SceneHost(pool, releases, job.files, signal, camera);
      const state = Object.assign(running.get(id) as { stopped?: true }, { host });
      host.stopped = !!state.stopped;
      const send = async (value: PyProxy) => {
        signal.throwIfAborted();
        return report(value.toJs());
      };
      return taken(await bridge.run(job.name, job.given, host, send));
    }),

  async time(model: string, shape: number[], runs: number) {
    await need(model);
    return pool.workers[0].time(model, shape, runs);
  },

  /** For the parity suite and the benchmarks: a file's views, and a model's outputs and time. */
  async inspect(file: Blob, views: View[], model?: string) {
    const picture = await pool.open(file, new AbortController().signal);
    try {
      const results = [];
      for (const view of views) {
        const grey = await picture.take(view);
        const start = performance.now();
        const outputs = model ? await pool.workers[0].use(model, grey) : {};
        results.push({ grey, outputs, seconds: (performance.now() - start) / 1000 });
      }
      return { size: picture.size, results };
    } finally {
      await picture.close();
    }
  },
};

export type Core = typeof core;

expose(core);
