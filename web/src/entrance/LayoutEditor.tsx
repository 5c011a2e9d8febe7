/** Moving the entrance and the ramp, and drawing further lines and areas to count at. */
import { useState } from "preact/hooks";
import { Handles } from "../shell/Handles";
import { tell } from "../shell/notices";
import { PartImage } from "../shell/PartImage";
import { Stage } from "../shell/Stage";
import type { Layout, RecordingRow } from "../shell/store/entrance";
import type { Point } from "../shell/store/schema";
import { boxIn, newRamp, Outline, placed, turned } from "./Shapes";
import { changeRecording } from "./store";
import type { Count } from "./types";

/** As `MAX_ZONES` in `beelens/entrance/formats/zones_json.py`. */
const MAX_ZONES = 50;

type Which = "entrance" | "ramp" | number;

export function LayoutEditor({ row, count }: { row: RecordingRow; count?: Count }) {
  const [which, setWhich] = useState<Which>("entrance");
  const { size } = row.source;
  const { zones } = row.layout;
  const [entrance, ramp] = (["entrance", "ramp"] as const).map(
    (key) => row.layout[key] ?? count?.layout[key],
  );
  const shapes = [
    { which: "ramp" as Which, kind: "ramp" as const, name: "Ramp", points: ramp },
    { which: "entrance" as Which, kind: "entrance" as const, name: "Entrance", points: entrance },
    ...zones.map((zone, i) => ({ which: i as Which, kind: "zone" as const, ...zone })),
  ];
  const chosen = shapes.find((shape) => shape.which === which) ?? shapes[1];
  const change = (edit: (layout: Layout) => unknown) =>
    changeRecording(row.id, ({ layout }) => edit(layout));
  const setZone = (fields: object) =>
    change((layout) => Object.assign(layout.zones[which as number], fields));
  const set = (points: Point[] | null) =>
    chosen.kind === "zone"
      ? setZone({ points })
      : change((layout) => Object.assign(layout, { [chosen.kind]: points }));

  async function add(noun: string, points: Point[]) {
    let number = 1;
    while (zones.some((zone) => zone.name === `${noun} ${number}`)) number++;
    await change((layout) => layout.zones.push({ name: `${noun} ${number}`, points }));
    setWhich(zones.length);
  }

  function rename(input: HTMLInputElement) {
    const name = input.value.trim();
    if (name && !zones.some((zone, i) => i !== which && zone.name === name))
      return setZone({ name });
    input.value = chosen.name;
    tell("Each zone needs a name of its own.");
  }

  const [[a, c, e], [b, d, f]] = count?.drift ?? [
    [1, 0, 0],
    [0, 1, 0],
  ];
  const { points, kind, name } = chosen;
  const hints = {
    entrance:
      "Cover the place where bees vanish into the hive. Drag the corners, or the whole shape.",
    ramp: "Put the corners on those of the landing board, with the thick side at the hive.",
    zone:
      points?.length === 2
        ? "A bee that crosses along the arrow counts as in."
        : "Bees count as they enter and leave it.",
  };
  return (
    <div class="stack">
      <Stage size={size} label="The entrance, the ramp and the zones">
        {(unit) => (
          <>
            <g transform={`matrix(${[a, b, c, d, e, f]})`}>
              <PartImage owner={row.id} name="picture" size={size} />
            </g>
            {shapes.map(
              (shape) =>
                shape.points &&
                shape !== chosen && (
                  <g key={shape.which} class="aside" onPointerDown={() => setWhich(shape.which)}>
                    <Outline {...shape} points={shape.points} unit={unit} />
                  </g>
                ),
            )}
            {points && (
              <Handles
                key={which}
                {...{ points, unit, size }}
                label={(i) => `${name}, corner ${i + 1}`}
                onChange={set}
              >
                {(shown) => <Outline {...{ kind, name, unit }} points={shown} />}
              </Handles>
            )}
          </>
        )}
      </Stage>
      <div class="row">
        {shapes.map((shape) => (
          <button
            key={shape.which}
            type="button"
            aria-pressed={shape === chosen}
            onClick={() => setWhich(shape.which)}
          >
            {shape.name}
          </button>
        ))}
        <button
          type="button"
          disabled={zones.length >= MAX_ZONES}
          onClick={() => add("Line", placed(size, [0.1, 0.5], [0.9, 0.5]))}
        >
          Add a line
        </button>
        <button
          type="button"
          disabled={zones.length >= MAX_ZONES}
          onClick={() => add("Area", boxIn(size, 0.35, 0.35, 0.65, 0.65))}
        >
          Add an area
        </button>
      </div>
      <div class="row">
        <p class="soft">{points ? hints[kind] : `No ${kind} was found.`}</p>
        {!points && (
          <button
            type="button"
            class="primary"
            onClick={() => set(kind === "ramp" ? newRamp(size) : boxIn(size, 0.2, 0.4, 0.8, 0.6))}
          >
            Draw the {kind}
          </button>
        )}
        {points && (kind === "ramp" || points.length === 2) && (
          <button type="button" onClick={() => set(turned(points))}>
            {kind === "ramp" ? "Hive on the next side" : "Swap in and out"}
          </button>
        )}
        {kind !== "zone" && row.layout[kind] && (
          <button type="button" onClick={() => set(null)}>
            Let beelens find it
          </button>
        )}
        {kind === "zone" && (
          <>
            <input
              key={which}
              aria-label="Name of the zone"
              maxLength={60}
              defaultValue={name}
              onChange={(event) => rename(event.currentTarget)}
            />
            <button
              type="button"
              onClick={() =>
                change((layout) => layout.zones.splice(which as number, 1)).then(() =>
                  setWhich("entrance"),
                )
              }
            >
              Delete the zone
            </button>
          </>
        )}
      </div>
    </div>
  );
}
