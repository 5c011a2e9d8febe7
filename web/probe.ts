/** Lets the parity suite and the benchmarks drive the same workers that the app uses. */
import { runJob, startEngine, started } from "./src/runtime/engine";

startEngine(async () => []);

const picked = () =>
  new Map<string, Blob>(
    [...(document.querySelector("input")?.files ?? [])].map((f) => [f.name, f]),
  );

/** Bytes cross to the driver inside JSON. */
const parsed = (text: string) =>
  JSON.parse(text, (_, item) =>
    item?.$base64 === undefined
      ? item
      : Uint8Array.from(atob(item.$base64), (c) => c.charCodeAt(0)),
  );

function withBytes(_: string, item: unknown) {
  if (!(item instanceof Uint8Array)) return item;
  let text = "";
  for (let at = 0; at < item.length; at += 0x8000)
    text += Reflect.apply(String.fromCharCode, null, item.subarray(at, at + 0x8000));
  return { $base64: btoa(text) };
}

const calls = {
  addPython: async (zip: Uint8Array) => (await started).core.addPython(zip),

  /** The file in the page's input takes the place of the model of that name. */
  async useGraph(name: string, metadata: { version: string }) {
    const [file] = picked().values();
    const graph = new Uint8Array(await file.arrayBuffer());
    await (await started).core.useRelease(name, { metadata, graph });
  },

  time: async (model: string, shape: number[], runs: number) =>
    (await started).core.time(model, shape, runs),

  /** Runs any job, on the files in the page's input and those in `inline`. */
  async job(name: never, request: { stored_chunks?: unknown[] }, inline: Record<string, BlobPart>) {
    const [files, reports] = [picked(), [] as unknown[]];
    for (const [path, bytes] of Object.entries(inline)) files.set(path, new Blob([bytes]));
    // As the app's store would, it answers a recording's questions from the chunks that it was given.
    const { stored_chunks: stored, ...given } = request;
    const onReport = (report: { chunks?: number[] }) =>
      stored && report?.chunks ? stored.slice(...report.chunks) : void reports.push(report);
    const start = performance.now();
    const result = await runJob(name, { given: given as never, files, onReport }).then(
      (value) => ({ value }),
      (error) => (error.name === "InputError" ? { problem: error.message } : Promise.reject(error)),
    );
    return { seconds: (performance.now() - start) / 1000, reports, ...result };
  },
};

async function probe(text: string) {
  const [name, ...given] = parsed(text);
  const answer = await Reflect.apply(calls[name as keyof typeof calls], null, given);
  return JSON.stringify(answer ?? null, withBytes);
}

Object.assign(window, { probe });
