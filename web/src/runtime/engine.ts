/** The one place that knows the workers. */
import { signal as observable } from "@preact/signals";
import { proxy, type Remote, transfer, wrap } from "comlink";
import type { Calls } from "./calls";
import type { Core } from "./core.worker";
import coreUrl from "./core.worker?worker&url";
import { InputError } from "./errors";
import type { Release } from "./models";
import { checkBrowser } from "./needs";
import { type Packed, pack, unpack } from "./packing";
import { deviceGigabytes } from "./pictures/limits";
import pixelsUrl from "./pixels.worker?worker&url";
import type { Feed } from "./video/live";

/** Firefox takes a blob's static imports past the service worker. So messages wait for a dynamic one. */
const loader = (address: string) => `
  const early = [];
  const hold = (event) => (event.stopImmediatePropagation(), early.push(event));
  addEventListener("message", hold);
  import(${JSON.stringify(address)}).then(() => {
    removeEventListener("message", hold);
    for (const { data, ports } of early) dispatchEvent(new MessageEvent("message", { data, ports }));
  }, (error) => reportError(error));`;

/** A worker loaded from a file obeys only that file's headers. One from a blob obeys the page's policy. */
export function spawn(url: string, failed: (error: Error) => void): Worker {
  const source = loader(new URL(url, location.href).href);
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), {
    type: "module",
  });
  worker.onerror = (event) => failed(new Error(event.message || "a part of the app did not load"));
  return worker;
}

function start(): Promise<{ core: Remote<Core> }> {
  return new Promise((resolve, reject) => {
    checkBrowser();
    const core = wrap<Core>(spawn(coreUrl, reject));
    // Each takes about 60 MB.
    const count = Math.max(1, Math.min(navigator.hardwareConcurrency || 2, 2 * deviceGigabytes()));
    const ports = Array.from({ length: count }, () => {
      const { port1, port2 } = new MessageChannel();
      spawn(pixelsUrl, reject).postMessage(null, [port1]);
      return port2;
    });
    core
      .start(new URL(".", location.href).href, transfer(ports, ports))
      .then(() => resolve({ core }), reject);
  });
}

/** The user's own releases, by stem. */
type Own = () => Promise<{ id: string; changed: number; read(): Promise<Release> }[]>;
let ownModels: Own;
let release: () => void;
/** Calls may be made at any time. They wait for this. */
export const started = new Promise<void>((resolve) => {
  release = resolve;
}).then(start);

export function startEngine(own: Own): void {
  ownModels = own;
  release();
}

export type Given<Name extends keyof Calls> = Calls[Name]["given"];
export type Result<Name extends keyof Calls> = Calls[Name]["result"];
type JobName = {
  [Name in keyof Calls]: Calls[Name] extends { reported: unknown } ? Name : never;
}[keyof Calls];
export type Reported<Name extends JobName> = Calls[Name]["reported"];

function answerOf(packed: Packed) {
  const { value, problem } = unpack(packed);
  if (problem) throw new InputError(problem);
  return value;
}

/** Calls a plain function in a job's `app` package. */
export async function call<Name extends Exclude<keyof Calls, JobName>>(
  name: Name,
  given: Given<Name>,
): Promise<Result<Name>> {
  return answerOf(await (await started).core.call(name, pack(given)));
}

/** How many jobs are under way. */
export const busy = observable(0);
let lastRun = 0;
let modelsReady: Promise<void>;

/** By stem: when the user's release that the workers hold was stored. */
const held = new Map<string, number>();

/** As a job begins, since another tab or a restored backup may have changed them. */
async function useOwnModels(core: Remote<Core>) {
  const own = await ownModels();
  for (const stem of held.keys()) {
    if (own.some(({ id }) => id === stem)) continue;
    await core.useShipped(stem);
    held.delete(stem);
  }
  for (const { id, changed, read } of own) {
    if (held.get(id) !== changed) await core.useRelease(id, await read());
    held.set(id, changed);
  }
}

export interface Options<Name extends JobName> {
  given: Given<Name>;
  /** By path. */
  files?: Map<string, Blob>;
  camera?: Feed;
  /** Takes each of its reports. The job waits for the answer, and is given it. */
  onReport?(report: Reported<Name>): unknown;
  /** Ends it at its next call to the host, without a value. */
  signal?: AbortSignal;
  /** Makes `host.stopped()` true, so that it can finish in good order. */
  windUp?: AbortSignal;
}

/** Runs an `async def function(host, report, **given)`. An error in `onReport` ends it. */
export async function runJob<Name extends JobName>(
  name: Name,
  { given, files = new Map(), camera, onReport, signal, windUp }: Options<Name>,
): Promise<Result<Name> | undefined> {
  // Jobs that overlap keep the models of the first.
  if (busy.value++ === 0) modelsReady = started.then(({ core }) => useOwnModels(core));
  const over = new AbortController();
  try {
    const [{ core }, id] = [await started, ++lastRun];
    await modelsReady;
    if (signal?.aborted) return;
    let failure: unknown;
    const report = async (value: Packed) => {
      try {
        return pack(await onReport?.(unpack(value)));
      } catch (error) {
        failure ??= error;
        return pack(await core.cancel(id));
      }
    };
    const running = core.run(id, name, pack(given), files, proxy(report), camera && proxy(camera));
    if (windUp?.aborted) core.windUp(id);
    windUp?.addEventListener("abort", () => core.windUp(id), over);
    signal?.addEventListener("abort", () => core.cancel(id), over);
    const packed = await running;
    if (failure) throw failure;
    return packed && answerOf(packed);
  } finally {
    over.abort();
    busy.value--;
  }
}
