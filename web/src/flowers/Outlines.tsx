/** A camera's target flowers, drawn on a frame of its scene. */
import { call } from "../runtime/engine";
import { FileButton } from "../shell/files";
import { Handles } from "../shell/Handles";
import { complain } from "../shell/notices";
import { PartImage } from "../shell/PartImage";
import { Stage } from "../shell/Stage";
import { db } from "../shell/store/db";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import type { Point } from "../shell/store/schema";
import { changeCamera } from "./records";

type Flowers = CameraRow["flowers"];
const CORNERS = 6;
/** As `flowers_csv.MAX_BYTES`. */
const MAX_BYTES = 5e6;
let saving: Promise<unknown> = Promise.resolve();

export function Outlines({ camera, run }: { camera: CameraRow; run?: RunRow }) {
  const { size, flowers } = camera;
  // One after another, each on the stored outlines, so that quick taps lose nothing.
  function change(made: (old: Flowers) => Flowers) {
    saving = saving
      .then(async () => {
        const stored = (await db.flowerCameras.get(camera.id)) as CameraRow;
        await changeCamera(stored, { flowers: made(stored.flowers) });
      })
      .catch(complain);
  }
  const changeOne = (index: number, part: Partial<Flowers[number]>) =>
    change((old) => old.map((flower, i) => (i === index ? { ...flower, ...part } : flower)));

  function add([x, y]: Point) {
    const radius = run?.beeSize ? 1.8 * run.beeSize : size[0] / 20;
    const outline = Array.from({ length: CORNERS }, (_, i): Point => {
      const angle = (2 * Math.PI * i) / CORNERS;
      return [Math.round(x + radius * Math.cos(angle)), Math.round(y + radius * Math.sin(angle))];
    });
    change((old) => {
      let number = old.length + 1;
      while (old.some((flower) => flower.name === `Flower ${number}`)) number++;
      return [...old, { name: `Flower ${number}`, outline }];
    });
  }

  async function read(file: File) {
    if (file.size > MAX_BYTES) throw new Error("it is too large for a table of outlines");
    const data = new Uint8Array(await file.arrayBuffer());
    const found = await call("flowers.app.scanning.read_outlines", { data, name: camera.name });
    if (!flowers.length || confirm("Replace this camera's outlines?")) change(() => found.flowers);
  }

  return (
    <section aria-label="Target flowers">
      <Stage size={size} label="The scene" onTap={add}>
        {(unit) => (
          <>
            {run && <PartImage owner={run.id} name="backdrop" size={size} />}
            {flowers.map(({ name, outline }, index) => (
              <Handles
                key={index}
                class="outline"
                {...{ unit, size, points: outline }}
                label={(corner) => `${name}, corner ${corner + 1}`}
                onChange={(points) =>
                  changeOne(index, {
                    outline: points.map(([x, y]) => [Math.round(x), Math.round(y)]),
                  })
                }
              >
                {(points) => (
                  <>
                    <polygon points={points.join(" ")} />
                    <text
                      x={Math.min(...points.map(([x]) => x))}
                      y={Math.min(...points.map(([, y]) => y)) - 12 * unit}
                      font-size={15 * unit}
                      stroke-width={3 * unit}
                    >
                      {name}
                    </text>
                  </>
                )}
              </Handles>
            ))}
          </>
        )}
      </Stage>
      <p>
        Tap each target flower, then drag the corners round it, with room for the wind. With no
        outline, the whole picture counts. The outlines hold for all of this camera's recordings.
      </p>
      <div class="row">
        <button type="button" onClick={() => add([size[0] / 2, size[1] / 2])}>
          Add a flower
        </button>
        <FileButton
          accept=".csv"
          onFiles={([file]) => read(file).catch((e) => complain(e, file.name))}
        >
          Open outlines
        </FileButton>
      </div>
      {flowers.map(({ name }, index) => (
        <div key={index} class="row">
          <input
            aria-label={`Name of flower ${index + 1}`}
            value={name}
            onChange={(event) => changeOne(index, { name: event.currentTarget.value.trim() })}
          />
          <button
            type="button"
            aria-label={`Remove ${name}`}
            onClick={() => change((old) => old.filter((flower) => flower.name !== name))}
          >
            Remove
          </button>
        </div>
      ))}
    </section>
  );
}
