import type { ComponentChildren } from "preact";
import { call } from "../runtime/engine";
import { download } from "../shell/files";
import { complain } from "../shell/notices";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import { asked } from "./records";

const TABLES = {
  "visits.csv": "Visits",
  "hours.csv": "Hours",
  "bees.csv": "Bees",
  "unobserved.csv": "Unobserved time",
  "recordings.csv": "Recordings",
};

interface Props {
  cameras: { camera: CameraRow; runs: RunRow[] }[];
  children?: ComponentChildren;
}

export function Downloads({ cameras, children }: Props) {
  async function table(name: string) {
    const each = cameras.flatMap(({ camera, runs }) => runs.map((run) => asked(run, camera)));
    const runs = await Promise.all(each);
    download(
      name,
      new Blob([await call("flowers.app.scanning.table", { name, runs })], { type: "text/csv" }),
    );
  }
  async function outlines() {
    const data = await call("flowers.app.scanning.outlines_file", {
      cameras: cameras.map((c) => c.camera),
    });
    download("flowers.csv", new Blob([data], { type: "text/csv" }));
  }
  return (
    <section aria-label="Download">
      <h2>Download</h2>
      <div class="row">
        {Object.entries(TABLES).map(([name, label]) => (
          <button key={name} type="button" onClick={() => table(name).catch(complain)}>
            {label} (CSV)
          </button>
        ))}
        <button type="button" onClick={() => outlines().catch(complain)}>
          Outlines (CSV)
        </button>
        {children}
      </div>
    </section>
  );
}
