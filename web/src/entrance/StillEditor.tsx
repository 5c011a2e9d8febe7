/** Correcting a picture's bees and ramp. */
import { useState } from "preact/hooks";
import { call } from "../runtime/engine";
import { counted } from "../shell/files";
import { Handles, REACH } from "../shell/Handles";
import { History, UndoButton } from "../shell/history";
import { useKeys } from "../shell/hooks";
import { middle, Outline, type Shape, Tapped } from "../shell/Outline";
import { PartImage } from "../shell/PartImage";
import { APART, ShapeEditor } from "../shell/ShapeEditor";
import { Stage } from "../shell/Stage";
import { db } from "../shell/store/db";
import type { BeeRow, StillRow } from "../shell/store/entrance";
import type { Point } from "../shell/store/schema";
import { button, gap, isRepeat, Tools } from "../shell/taps";
import { Arrow, endsOf, layoutOf, placed, shapesOf, startsIn } from "./Shapes";

/** The last two columns of a bee's row, for each kind. */
const KINDS = { Worker: [0, 0], Drone: [1, 0], "Pollen carrier": [0, 1] };
const KIND_AT = 9;
const kindOf = (bee: BeeRow) =>
  bee[KIND_AT] ? "Drone" : bee[KIND_AT + 1] ? "Pollen carrier" : "Worker";
const carries = (bee: BeeRow) => kindOf(bee) === "Pollen carrier";

function RampEditor({ still: { id, size, ramp }, done }: { still: StillRow; done(): void }) {
  const save = (change: (stored: Shape[]) => Shape[]) =>
    db.stills.update(id, (row) => {
      Object.assign(row, { ramp: layoutOf(change(shapesOf(row))).ramp, changed: Date.now() });
    });
  return (
    <ShapeEditor
      {...{ size, save }}
      label="The ramp"
      history={History.of(id)}
      shapes={shapesOf({ ramp })}
      starts={{ ramp: startsIn(size).ramp }}
      tools={button("Done", done)}
    >
      <PartImage owner={id} name="picture" size={size} />
    </ShapeEditor>
  );
}

function BeeEditor({ still, toRamp }: { still: StillRow; toRamp(): void }) {
  const { id, size, bees, ramp } = still;
  // A bee's index, or the ends of a new bee that have been tapped so far.
  const [chosen, choose] = useState<number | Point[] | null>(null);
  const history = History.of(id);
  const index = typeof chosen === "number" && chosen < bees.length ? chosen : -1;
  const [bee, tapped] = [bees[index], Array.isArray(chosen) ? chosen : undefined];

  const edit = (label: string, change: (stored: BeeRow[]) => BeeRow[] | Promise<BeeRow[]>) =>
    history.change(label, db.stills, id, async (row) => ({ bees: await change(row.bees) }));
  /** An index past the last adds a bee. */
  const place = (label: string, at: number, [head, stinger]: Point[]) =>
    edit(label, async (stored) => {
      const drawn = await call("entrance.app.stills.drawn", { head, stinger });
      const kind = (stored[at] ?? drawn).slice(KIND_AT);
      return stored.toSpliced(at, 1, [...drawn.slice(0, KIND_AT), ...kind]);
    });
  const setKind = (kind: string) =>
    edit("kind changed", (stored) =>
      stored.with(index, [
        ...stored[index].slice(0, KIND_AT),
        ...KINDS[kind as keyof typeof KINDS],
      ]),
    );
  const add = (ends: Point[]) => {
    choose(bees.length);
    place("bee added", bees.length, ends);
  };
  const step = (by: number) =>
    bees.length && choose((Math.max(index, -Math.max(by, 0)) + by + bees.length) % bees.length);
  const remove = () => {
    choose(null);
    edit("bee deleted", (stored) => stored.toSpliced(index, 1));
  };
  const turn = () => place("bee turned", index, endsOf(bee).toReversed());
  useKeys({
    n: () => step(1),
    p: () => step(-1),
    a: () => choose([]),
    escape: () => choose(null),
    ...(bee && { t: turn, delete: remove, backspace: remove }),
  });

  let screenPixel = 1;
  function tap(at: Point) {
    if (isRepeat(at, screenPixel)) return;
    if (tapped?.length) return gap(tapped[0], at) > APART * screenPixel && add([tapped[0], at]);
    if (tapped) return choose([at]);
    const gaps = bees
      .map(endsOf)
      .map((ends) => gap(middle(ends), at) / Math.max(0.6 * gap(...ends), REACH * screenPixel));
    choose(Math.min(...gaps) < 1 ? gaps.indexOf(Math.min(...gaps)) : null);
  }

  function marks(unit: number) {
    screenPixel = unit;
    return (
      <>
        <PartImage owner={id} name="picture" size={size} />
        {ramp && <Outline {...shapesOf({ ramp })[0]} unit={unit} />}
        {bees.map(
          (row, i) => i !== index && <Arrow key={i} ends={endsOf(row)} pollen={carries(row)} />,
        )}
        {bee && (
          <Handles
            key={index}
            class="chosen"
            points={endsOf(bee)}
            {...{ unit, size }}
            label={(i) => (i ? "Stinger" : "Head")}
            onChange={(ends) => place("bee moved", index, ends)}
          >
            {(ends) => <Arrow ends={ends} />}
          </Handles>
        )}
        <Tapped points={tapped ?? []} unit={unit} />
      </>
    );
  }

  let says = "Tap a bee to correct her.";
  let tools = [button("Add a bee", () => choose([])), button("Set the ramp", toRamp)];
  if (tapped) {
    says = tapped.length ? "Now tap the tip of her abdomen." : "Tap her head.";
    tools = [
      button("Put her in the middle", () => add(placed(size, [0.5, 0.45], [0.5, 0.55]))),
      button("Cancel", () => choose(null)),
    ];
  } else if (bee) {
    says = `Bee ${index + 1}. Drag her head or her stinger.`;
    tools = [
      <select
        key="kind"
        aria-label="Kind"
        value={kindOf(bee)}
        onChange={({ currentTarget }) => setKind(currentTarget.value)}
      >
        {Object.keys(KINDS).map((kind) => (
          <option key={kind}>{kind}</option>
        ))}
      </select>,
      button("Turn her round", turn),
      button("Delete the bee", remove),
      button("Done", () => choose(null)),
    ];
  }
  return (
    <div class="stack shapes">
      <Stage
        size={size}
        label="The entrance and its bees"
        follow={bee && endsOf(bee)[0]}
        onTap={tap}
      >
        {marks}
      </Stage>
      <div class="row">
        <p class="soft" role="status">
          {says}
        </p>
        <Tools>{tools}</Tools>
        {button("Next bee", () => step(1), !bees.length)}
        <UndoButton history={history} />
      </div>
    </div>
  );
}

export function StillEditor({ still }: { still: StillRow }) {
  const [onRamp, setOnRamp] = useState(false);
  const carriers = still.bees.filter(carries).length;
  const tick = (checked: boolean) =>
    History.of(still.id).change("tick changed", db.stills, still.id, () => ({ checked }));
  return (
    <>
      <div class="report">
        <p class="answer" role="status">
          {counted(still.bees.length, "bee")}
          {!!carriers && `, ${carriers} with pollen (pink)`}.{!still.ramp && " No ramp was found."}
        </p>
      </div>
      {onRamp ? (
        <RampEditor still={still} done={() => setOnRamp(false)} />
      ) : (
        <BeeEditor still={still} toRamp={() => setOnRamp(true)} />
      )}
      <label class="inline checkbox">
        <input
          type="checkbox"
          checked={still.checked}
          onChange={({ currentTarget }) => tick(currentTarget.checked)}
        />
        Every bee is marked rightly, so it can go into a training set
      </label>
    </>
  );
}
