/** The one place that knows the workers. */
import { signal as observable } from "@preact/signals";
import { proxy, type Remote, transfer, wrap } from "comlink";
import { db } from "../shell/store/db";
import { fromBase64 } from "./base64";
import type { Core } from "./core.worker";
import coreUrl from "./core.worker?worker&url";
import { InputError } from "./errors";
import { checkBrowser } from "./needs";
import { type Packed, pack, unpack } from "./packing";
import { deviceGigabytes } from "./pictures/limits";
import pixelsUrl from "./pixels.worker?worker&url";
import type { Calls, Jobs, Reading } from "./types";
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

let release: () => void;
/** Calls may be made at any time. They wait for this. */
export const started = new Promise<void>((resolve) => {
  release = resolve;
}).then(start);
export const startEngine = () => release();

function answerOf(packed: Packed) {
  const { value, problem } = unpack(packed);
  if (problem) throw new InputError(problem);
  return value;
}

export async function call<Name extends keyof Calls>(
  name: Name,
  given: Parameters<Calls[Name]>[0],
): Promise<ReturnType<Calls[Name]>> {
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
  const own = await db.models.toArray();
  for (const stem of held.keys()) {
    if (own.some(({ id }) => id === stem)) continue;
    await core.useShipped(stem);
    held.delete(stem);
  }
  for (const { id, changed, metadata, graph } of own) {
    if (held.get(id) === changed) continue;
    await core.useRelease(id, { metadata: JSON.parse(metadata), graph: fromBase64(graph) });
    held.set(id, changed);
  }
}

type Guard = <Given, Answer>(
  step: (given: Given) => Promise<Answer> | Answer,
) => (given: Given) => Promise<Answer | undefined>;

/** Ends early, without an error, when `signal` aborts. An error from a guarded step ends it too. */
async function supervised<T>(
  signal: AbortSignal | undefined,
  work: (core: Remote<Core>, id: number, guarded: Guard) => Promise<T>,
): Promise<T | undefined> {
  // Jobs that overlap keep the models of the first.
  if (busy.value++ === 0) modelsReady = started.then(({ core }) => useOwnModels(core));
  try {
    const [{ core }, id] = [await started, ++lastRun];
    await modelsReady;
    if (signal?.aborted) return;
    let failure: unknown;
    signal?.addEventListener("abort", () => core.cancel(id));
    const result = await work(core, id, (step) => async (given) => {
      try {
        return await step(given);
      } catch (error) {
        failure ??= error;
        await core.cancel(id);
      }
    });
    if (failure) throw failure;
    return result;
  } finally {
    busy.value--;
  }
}

/** A wing job. */
export async function run<Job extends keyof Jobs>(
  job: Job,
  files: Map<string, Blob>,
  request: Jobs[Job],
  keep: (reading: Reading) => Promise<void> | void,
  signal?: AbortSignal,
): Promise<void> {
  await supervised(signal, (core, id, guarded) =>
    core.run(id, job, files, request, proxy(guarded(keep))),
  );
}

export interface SceneJob<Report> {
  /** Its keyword arguments. */
  given?: object;
  /** The stems of the models that it runs. Each is fetched and loaded on first use. */
  models?: string[];
  /** By path. */
  files?: Map<string, Blob>;
  camera?: Feed;
  /** Takes each of its reports. The job waits for the answer, and is given it. */
  onReport?(report: Report): unknown;
  /** Ends it at its next call to the host, without a value. */
  signal?: AbortSignal;
  /** Makes `host.stopped()` true, so that it can finish in good order. */
  windUp?: AbortSignal;
}

/** Runs `async def function(host, report, **given)` of `beelens/browser/module.py`. */
export async function runJob<Value = void, Report = never>(
  name: `${string}.${string}`,
  {
    given = {},
    models = [],
    files = new Map(),
    camera,
    onReport,
    signal,
    windUp,
  }: SceneJob<Report>,
): Promise<Value | undefined> {
  const packed = await supervised(signal, (core, id, guarded) => {
    const answer = guarded((report: Packed) => onReport?.(unpack(report)));
    const report = proxy(async (value: Packed) => pack(await answer(value)));
    const job = { name, given: pack(given), files, models };
    const result = core.runOnScenes(id, job, report, camera && proxy(camera));
    if (windUp?.aborted) core.windUp(id);
    windUp?.addEventListener("abort", () => core.windUp(id));
    return result;
  });
  return packed && answerOf(packed);
}
