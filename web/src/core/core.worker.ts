/** Runs the Python core, and is the one that talks to the pixel workers. */
import { expose, transfer, wrap } from "comlink";
import { Host, type OpenPicture, Pool } from "../host/host";
import { loadRelease } from "../host/models";
import type { Pixels } from "../host/pixels.worker";
import type { View } from "../host/views";
import { startPython } from "./python";
import type { Jobs, Kept, Reading, Shot } from "./types";

const MODELS = ["landmarks", "finder"];

type Job = (
  host: Host,
  request: string,
  keep: (json: string, picture?: OpenPicture) => Promise<void>,
) => Promise<void>;

let pool: Pool;
let calls: { call(name: string, given: string): string };
let jobs: Record<keyof Jobs, Job>;
const releases: Record<string, object> = {};
const running = new Map<number, AbortController>();

async function loadModel(name: string, folder: string, stem: string) {
  const { metadata, graph } = await loadRelease(folder, stem);
  await Promise.all(pool.workers.map((worker) => worker.load(name, graph)));
  releases[name] = metadata;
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
  async start(site: string, ports: MessagePort[]) {
    pool = new Pool(ports.map((port) => wrap<Pixels>(port)));
    const python = startPython(`${site}runtime/`).then((pyodide) => {
      calls = pyodide.pyimport("beelens.browser.calls");
      jobs = pyodide.pyimport("beelens.browser.measuring");
    });
    await Promise.all([python, ...MODELS.map((name) => loadModel(name, `${site}models/`, name))]);
  },

  loadModel,
  call: (name: string, given: unknown) => JSON.parse(calls.call(name, JSON.stringify(given))),
  toPng: (jpeg: Blob) => pool.workers[0].toPng(jpeg),
  cancel: (id: number) => running.get(id)?.abort(),

  async run(
    id: number,
    job: keyof Jobs,
    files: Map<string, Blob>,
    request: unknown,
    keep: (reading: Reading) => Promise<void>,
  ) {
    const control = new AbortController();
    running.set(id, control);
    try {
      const host = new Host(pool, releases, files, control.signal);
      await jobs[job](host, JSON.stringify(request), async (json, picture) =>
        keep(await develop(JSON.parse(json), picture)),
      );
    } catch (error) {
      if (!control.signal.aborted) throw new Error(String(error).trim().split("\n").at(-1));
    } finally {
      running.delete(id);
    }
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
