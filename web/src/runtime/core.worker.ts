/** Runs the Python core, and is the one that talks to the pixel workers. */
import { expose, wrap } from "comlink";
import type { PyodideAPI } from "pyodide";
import type { PyProxy } from "pyodide/ffi";
import { Host } from "./host";
import { type Release, shippedRelease } from "./models";
import type { Packed } from "./packing";
import type { Pixels } from "./pixels.worker";
import { Pool } from "./pool";
import { startPython } from "./python";
import type { Feed } from "./video/live";

const WING_MODELS = ["landmarks", "finder"];

let pool: Pool;
let site: string;
let python: PyodideAPI;
let bridge: { LIMITS: string; run(name: string, ...more: unknown[]): Promise<PyProxy> };
const releases = new Map<string, object>();
const running = new Map<number, Host>();

/** Only its metadata is read now. Each worker loads the graph when it is first asked to run it. */
async function useRelease(name: string, release: Release) {
  await Promise.all(pool.workers.map((worker) => worker.offer(name, release)));
  releases.set(name, release.metadata);
}

const useShipped = async (stem: string) => useRelease(stem, await shippedRelease(site, stem));

async function answered(asked: Promise<PyProxy>): Promise<Packed> {
  const packed = await asked;
  const copy = packed.toJs();
  packed.destroy();
  return copy;
}

/** Of Python's traceback, the user is shown the last line. */
function shortened(error: Error): never {
  console.error(error);
  const last = `${error.message ?? error}`.trim().split("\n").at(-1);
  throw new Error(last?.replace(/^pyodide\.ffi\.JsException: (Error: )?/, ""));
}

const core = {
  async start(address: string, ports: MessagePort[]) {
    site = address;
    pool = new Pool(ports.map((port) => wrap<Pixels>(port)));
    const models = WING_MODELS.map(async (stem) => {
      await useShipped(stem);
      await Promise.all(pool.workers.map((worker) => worker.warmUp(stem)));
    });
    [python] = await Promise.all([startPython(`${site}runtime/`), ...models]);
    bridge = python.pyimport("beelens.browser.bridge");
    for (const part of ["measuring", "calls"]) python.pyimport(`beelens.wings.app.${part}`);
    await Promise.all(pool.workers.map((worker) => worker.limit(JSON.parse(bridge.LIMITS))));
  },

  useRelease,
  useShipped,
  addPython: (zip: Uint8Array) => python.unpackArchive(zip, "zip"),
  call: (name: string, given: Packed) => answered(bridge.run(name, given)).catch(shortened),
  toPng: (jpeg: Blob) => pool.workers[0].toPng(jpeg),
  cancel: (id: number) => running.get(id)?.control.abort(),
  windUp: (id: number) => running.get(id)?.windUp(),

  /** Ends without an error if it is cancelled. */
  async run(
    id: number,
    name: string,
    given: Packed,
    files: Map<string, Blob>,
    report: (value: Packed) => Promise<Packed>,
    camera?: Feed,
  ) {
    const host = new Host(pool, releases, files, camera);
    const { signal } = host.control;
    const send = async (value: PyProxy) => {
      signal.throwIfAborted();
      return report(value.toJs());
    };
    running.set(id, host);
    try {
      // The wing job waits for no other model. One that is not stored yet fails once it is used.
      const unknown = name.startsWith("wings.") ? [] : SHIPPED.filter((s) => !releases.has(s));
      await Promise.allSettled(unknown.map(useShipped));
      return await answered(bridge.run(name, given, host, send));
    } catch (error) {
      if (!signal.aborted) shortened(error as Error);
    } finally {
      host.close();
      running.delete(id);
    }
  },

  async time(model: string, shape: number[], runs: number) {
    if (!releases.has(model)) await useShipped(model);
    return pool.workers[0].time(model, shape, runs);
  },
};

export type Core = typeof core;

expose(core);
