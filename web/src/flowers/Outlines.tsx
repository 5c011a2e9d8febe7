/** A camera's target flowers, drawn on a frame of its scene. */
import { runJob } from "../runtime/engine";
import { FileButton } from "../shell/files";
import { History } from "../shell/history";
import { complain } from "../shell/notices";
import type { Shape } from "../shell/Outline";
import { PartImage } from "../shell/PartImage";
import { ShapeEditor } from "../shell/ShapeEditor";
import { db } from "../shell/store/db";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import type { Point } from "../shell/store/schema";
import { checked } from "./records";

const CORNERS = 6;

const shapesOf = ({ flowers }: CameraRow) =>
  flowers.map(({ name, outline }): Shape => ({ kind: "flower", name, points: outline }));

export function Outlines({ camera, run }: { camera: CameraRow; run?: RunRow }) {
  const [{ id, name, size }, history] = [camera, History.of(camera.id)];
  async function save(change: (stored: Shape[]) => Shape[]) {
    const stored = (await db.flowerCameras.get(id)) as CameraRow;
    const flowers = change(shapesOf(stored)).map(({ name, points }) => ({
      name,
      outline: points.map(([x, y]): Point => [Math.round(x), Math.round(y)]),
    }));
    await db.flowerCameras.update(id, {
      ...(await checked(stored, { flowers })),
      changed: Date.now(),
    });
  }

  const radius = run?.beeSize ? 1.8 * run.beeSize : size[0] / 20;
  const flower = ([x, y]: Point) =>
    Array.from({ length: CORNERS }, (_, i): Point => {
      const angle = (2 * Math.PI * i) / CORNERS;
      return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
    });

  async function read(file: File) {
    const job = { given: { path: file.name, name }, files: new Map([[file.name, file]]) };
    const flowers = (await runJob("flowers.app.scanning.read_outlines", job))?.flowers;
    history.change("outlines replaced", db.flowerCameras, id, () => ({ flowers }) as CameraRow);
  }
  const tools = (
    <FileButton accept=".csv" onFiles={([file]) => read(file).catch((e) => complain(e, file.name))}>
      Open outlines
    </FileButton>
  );

  return (
    <section aria-label="Target flowers">
      <p>
        Tap each target flower. With no outline, the whole picture counts. The outlines hold for all
        of this camera's recordings.
      </p>
      <ShapeEditor
        {...{ size, history, save, tools }}
        label="The scene"
        shapes={shapesOf(camera)}
        starts={{ flower }}
        tap="flower"
      >
        {run && <PartImage owner={run.id} name="backdrop" size={size} />}
      </ShapeEditor>
    </section>
  );
}
