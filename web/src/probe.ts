/** Lets the parity suite and the benchmarks drive the same workers that the app uses. */
import { fromBase64, toBase64 } from "./runtime/base64";
import { run, runJob, startEngine, started } from "./runtime/engine";
import type { Reading } from "./runtime/types";
import type { View } from "./runtime/views";

startEngine();

const picked = () =>
  new Map([...(document.querySelector("input")?.files ?? [])].map((file) => [file.name, file]));

const probe = {
  ready: () => started.then(() => true),

  async loadModel(name: string, folder: string, stem: string) {
    await (await started).core.loadModel(name, new URL(folder, location.href).href, stem);
  },

  async inspect(base64: string, views: View[], model?: string) {
    const { size, results } = await (await started).core.inspect(
      new Blob([fromBase64(base64)]),
      views,
      model,
    );
    const plain = results.map(({ grey, outputs, seconds }) => ({
      pixels: model ? "" : toBase64(grey.data),
      outputs: Object.fromEntries(
        Object.entries(outputs).map(([name, values]) => [name, [...values]]),
      ),
      seconds,
    }));
    return JSON.stringify({ size, results: plain });
  },

  /** The file in the page's input takes the place of the model of that name. */
  async useGraph(name: string, metadata: object) {
    const [file] = picked().values();
    const graph = new Uint8Array(await file.arrayBuffer());
    await (await started).core.useRelease(name, { metadata, graph });
  },

  time: async (model: string, shape: number[], runs: number) =>
    (await started).core.time(model, shape, runs),

  /** Runs any job of `beelens/browser`, on the files in the page's input and those in `inline`. */
  async job(
    name: `${string}.${string}`,
    given: string,
    models: string[],
    inline: Record<string, string>,
  ) {
    const files = new Map<string, Blob>(picked());
    for (const [path, base64] of Object.entries(inline))
      files.set(path, new Blob([fromBase64(base64)]));
    const reports: unknown[] = [];
    const request = JSON.parse(given, (_, item) =>
      item?.$base64 === undefined ? item : fromBase64(item.$base64),
    );
    // As the app's store would, it answers a recording's questions from the chunks that it was given.
    const { stored_chunks: stored, ...asked } = request;
    const onReport = (report: { chunks?: number[] }) =>
      stored && report?.chunks ? stored.slice(...report.chunks) : void reports.push(report);
    const start = performance.now();
    const result = await runJob(name, { given: asked, models, files, onReport }).then(
      (value) => ({ value }),
      (error) => (error.name === "InputError" ? { problem: error.message } : Promise.reject(error)),
    );
    return JSON.stringify(
      { seconds: (performance.now() - start) / 1000, reports, ...result },
      (_, item) => (item instanceof Uint8Array ? { $base64: toBase64(item) } : item),
    );
  },

  /** Runs a wing job on the files in the page's input. */
  async measure(job: "measure_files" | "measure_letterboxed", with_pictures: boolean) {
    const files = picked();
    const readings: Reading[] = [];
    const start = performance.now();
    await run(
      job,
      files,
      { paths: [...files.keys()], loose: "Wings", done: [], with_pictures },
      (reading) => void readings.push(reading),
    );
    return JSON.stringify({ seconds: (performance.now() - start) / 1000, readings });
  },
};

Object.assign(window, { probe });
