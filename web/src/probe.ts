/** Lets the parity suite and the benchmarks drive the same workers that the app uses. */
import { fromBase64, toBase64 } from "./core/base64";
import { run, startEngine, started } from "./core/engine";
import type { Reading } from "./core/types";
import type { View } from "./host/views";

startEngine();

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

  /** Runs a job on the files in the page's input. */
  async measure(job: "measure_files" | "measure_letterboxed", with_pictures: boolean) {
    const picked = [...(document.querySelector("input")?.files ?? [])];
    const files = new Map(picked.map((file) => [file.name, file]));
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
