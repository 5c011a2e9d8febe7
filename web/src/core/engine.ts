/** The one place that knows the workers. */
import { proxy, type Remote, transfer, wrap } from "comlink";
import { InputError } from "../host/errors";
import { deviceGigabytes } from "../host/pictures/limits";
import pixelsUrl from "../host/pixels.worker?worker&url";
import type { Core } from "./core.worker";
import coreUrl from "./core.worker?worker&url";
import type { Calls, Jobs, Reading } from "./types";

/** A worker loaded from a file obeys only that file's headers. One from a blob obeys the page's policy. */
function spawn(url: string, failed: (error: Error) => void): Worker {
  const source = `import ${JSON.stringify(new URL(url, location.href).href)};`;
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), {
    type: "module",
  });
  worker.onerror = (event) => failed(new Error(event.message || "a part of the app did not load"));
  return worker;
}

function start(): Promise<{ core: Remote<Core> }> {
  return new Promise((resolve, reject) => {
    if (!isSecureContext) throw new Error("the page must come from https or from localhost");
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

export async function call<Name extends keyof Calls>(
  name: Name,
  given: Parameters<Calls[Name]>[0],
): Promise<ReturnType<Calls[Name]>> {
  const { value, problem } = await (await started).core.call(name, given);
  if (problem) throw new InputError(problem);
  return value;
}

let lastRun = 0;

/** Ends early, without an error, when `signal` aborts. An error from `keep` ends it too. */
export async function run<Job extends keyof Jobs>(
  job: Job,
  files: Map<string, Blob>,
  request: Jobs[Job],
  keep: (reading: Reading) => Promise<void> | void,
  signal?: AbortSignal,
): Promise<void> {
  const [{ core }, id] = [await started, ++lastRun];
  if (signal?.aborted) return;
  let failure: unknown;
  signal?.addEventListener("abort", () => core.cancel(id));
  const guarded = async (reading: Reading) => {
    try {
      await keep(reading);
    } catch (error) {
      failure ??= error;
      await core.cancel(id);
    }
  };
  await core.run(id, job, files, request, proxy(guarded));
  if (failure) throw failure;
}
