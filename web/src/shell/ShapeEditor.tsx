/** Drawing on a picture: a hive's entrance, ramp, lines and areas, or a camera's flowers. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Size } from "../runtime/views";
import { Handles } from "./Handles";
import { type History, UndoButton } from "./history";
import { tell } from "./notices";
import { middle, Outline, type Shape, Tapped } from "./Outline";
import { Stage } from "./Stage";
import type { Point } from "./store/schema";
import { button, gap, isRepeat, Tools } from "./taps";

type Kind = Shape["kind"];

const KINDS: Record<Kind, { add: string; name: string; single?: boolean; hint: string }> = {
  entrance: {
    add: "Draw the entrance",
    name: "Entrance",
    single: true,
    hint: "Cover the whole opening where bees vanish into the hive. Drag the corners, or the whole shape.",
  },
  ramp: {
    add: "Draw the ramp",
    name: "Ramp",
    single: true,
    hint: "Put the corners on those of the landing board, with the thick side at the hive.",
  },
  line: {
    add: "Add a line",
    name: "Line",
    hint: "A bee that crosses along the arrow counts as in.",
  },
  area: { add: "Add an area", name: "Area", hint: "Bees count as they enter and leave it." },
  flower: {
    add: "Add a flower",
    name: "Flower",
    hint: "Drag the corners round the flower, with room for the wind.",
  },
};
/** In screen pixels. Two corners nearer than this are a slip of the finger. */
export const APART = 4;

/** In the order of a walk round them, whichever way they were tapped. */
function around(points: Point[]): Point[] {
  const [x, y] = middle(points);
  const angle = (point: Point) => Math.atan2(point[1] - y, point[0] - x);
  return points.toSorted((a, b) => angle(a) - angle(b));
}

interface Props {
  size: Size;
  label: string;
  history: History;
  shapes: Shape[];
  /** Applies a change to the shapes as they are stored. */
  save(change: (stored: Shape[]) => Shape[]): Promise<unknown>;
  /** The kinds that can be added, each with the corners of a new one at a place. */
  starts: Partial<Record<Kind, (at: Point) => Point[]>>;
  /** The kind that a tap on the picture adds. */
  tap?: Kind;
  /** The kinds that cannot be deleted. */
  keep?: Kind[];
  /** Further buttons. */
  tools?: ComponentChildren;
  /** The picture, as SVG. */
  children: ComponentChildren;
}

export function ShapeEditor(props: Props) {
  const { size, label, history, shapes, save, starts, tap, keep, tools, children } = props;
  const [wanted, choose] = useState(0);
  /** The corners that have been tapped, while the chosen shape is drawn anew. */
  const [tapped, setTapped] = useState<Point[]>();
  const [refusals, setRefusals] = useState(0);
  const index = Math.min(wanted, shapes.length - 1);
  const chosen: Shape | undefined = shapes[index];
  let screenPixel = 1;

  const edit = (what: string, change: (stored: Shape[]) => Shape[]) =>
    history.edit(what, async () => {
      let before: Shape[];
      await save((stored) => {
        before = stored;
        return change(stored);
      });
      return () => save(() => before);
    });
  const changeChosen = (what: string, change: (shape: Shape) => Partial<Shape>) =>
    edit(`${chosen?.name} ${what}`, (stored) =>
      stored.map((shape, i) => (i === index ? { ...shape, ...change(shape) } : shape)),
    );

  function refuse(why: string) {
    setRefusals(refusals + 1);
    tell(why);
  }

  const place = (points: Point[]) =>
    points.some((point) => gap(point, points[0]) > APART * screenPixel)
      ? changeChosen("moved", () => ({ points }))
      : refuse("Keep its corners apart.");

  const rename = (name: string) =>
    name && !shapes.some((shape, i) => i !== index && shape.name === name)
      ? changeChosen("renamed", () => ({ name }))
      : refuse("Each needs a name of its own.");

  async function add(kind: Kind, at: Point = [size[0] / 2, size[1] / 2]) {
    const { name: noun, single } = KINDS[kind];
    await edit(`${kind} added`, (stored) => {
      if (single && stored.some((shape) => shape.kind === kind)) return stored;
      let number = 1;
      while (stored.some(({ name }) => name === `${noun} ${number}`)) number++;
      const name = single ? noun : `${noun} ${number}`;
      // Single ones come first, in the order of `starts`, and the others as they were added.
      const rank = (one: Kind) => (KINDS[one].single ? Object.keys(starts).indexOf(one) : Infinity);
      const position = stored.filter((shape) => rank(shape.kind) <= rank(kind)).length;
      choose(position);
      return stored.toSpliced(position, 0, { kind, name, points: starts[kind]?.(at) ?? [] });
    });
  }

  const corners = Math.min(chosen?.points.length ?? 0, 4);
  function tappedAt(at: Point) {
    if (!tapped) return tap && !isRepeat(at, screenPixel) && add(tap, at);
    if (tapped.some((point) => gap(point, at) < APART * screenPixel)) return;
    const points = [...tapped, at];
    setTapped(points.length < corners ? points : undefined);
    if (points.length === corners)
      place(chosen?.kind === "ramp" || corners === 2 ? points : around(points));
  }

  function marks(unit: number) {
    screenPixel = unit;
    if (tapped) return <Tapped points={tapped} unit={unit} />;
    const pick = (i: number) => (event: Event) => {
      event.stopPropagation();
      choose(i);
    };
    return (
      <>
        {shapes.map(
          (shape, i) =>
            i !== index && (
              <g key={i} class="aside" onPointerDown={pick(i)}>
                <Outline {...shape} unit={unit} />
              </g>
            ),
        )}
        {chosen && (
          <Handles
            key={`${index} ${refusals}`}
            {...{ points: chosen.points, unit, size }}
            label={(i) => `${chosen.name}, corner ${i + 1}`}
            onChange={place}
          >
            {(points) => <Outline {...chosen} {...{ points, unit }} />}
          </Handles>
        )}
      </>
    );
  }

  const turn = () =>
    changeChosen("turned", ({ points: [first, ...rest] }) => ({ points: [...rest, first] }));
  const remove = () => edit(`${chosen?.name} deleted`, (stored) => stored.toSpliced(index, 1));
  const addable = (Object.keys(starts) as Kind[]).filter(
    (kind) => !(KINDS[kind].single && shapes.some((shape) => shape.kind === kind)),
  );
  return (
    <div class="stack shapes">
      <Stage size={size} label={label} onTap={tappedAt}>
        {(unit) => (
          <>
            {children}
            {marks(unit)}
          </>
        )}
      </Stage>
      {tapped ? (
        <Tools>
          <p role="status">
            Tap {corners === 2 ? "end" : "corner"} {tapped.length + 1} of {corners}
            {chosen?.kind === "ramp" && ", beginning with the two at the hive"}.
          </p>
          {button("Cancel", () => setTapped(undefined))}
        </Tools>
      ) : (
        <>
          <div class="row">
            {tools}
            <Tools>
              {chosen && button("Redraw", () => setTapped([]))}
              {chosen?.kind === "ramp" && button("Hive on the next side", turn)}
              {chosen?.kind === "line" && button("Swap in and out", turn)}
              {chosen && !KINDS[chosen.kind].single && (
                <input
                  key={`${index} ${chosen.name} ${refusals}`}
                  aria-label={`Name of the ${chosen.kind}`}
                  maxLength={60}
                  defaultValue={chosen.name}
                  onChange={({ currentTarget }) => rename(currentTarget.value.trim())}
                />
              )}
              {chosen &&
                !keep?.includes(chosen.kind) &&
                button(`Delete the ${chosen.kind}`, remove)}
            </Tools>
            <UndoButton history={history} />
          </div>
          {chosen && <p class="soft">{KINDS[chosen.kind].hint}</p>}
          <Tools>{addable.map((kind) => button(KINDS[kind].add, () => add(kind)))}</Tools>
          <div class="row">
            {shapes.length > 1 &&
              shapes.map(({ name }, i) => (
                <button key={i} type="button" aria-pressed={i === index} onClick={() => choose(i)}>
                  {name}
                </button>
              ))}
          </div>
        </>
      )}
    </div>
  );
}
