/** A picture with its bees and ramp, to look at and to correct. */
import { useMemo, useState } from "preact/hooks";
import { call } from "../runtime/engine";
import { counted } from "../shell/files";
import { Handles, REACH } from "../shell/Handles";
import { useAnswer, useKeys, useLive } from "../shell/hooks";
import { PartImage } from "../shell/PartImage";
import { go } from "../shell/route";
import { Stage } from "../shell/Stage";
import { db } from "../shell/store/db";
import type { StillRow } from "../shell/store/entrance";
import type { Point } from "../shell/store/schema";
import { Figures } from "./Results";
import { Arrow, endsOf, newRamp, Outline, placed, turned } from "./Shapes";
import { allStills, downloadBees } from "./StillList";
import { carries, KINDS, kindOf, StillEdits } from "./stillEdits";
import { deleteStills } from "./store";

/** A bee's index, the ramp, or the ends of a new bee that have been tapped so far. */
type Chosen = number | "ramp" | Point[] | null;

function Editor({ still }: { still: StillRow }) {
  const { id, size, bees, ramp } = still;
  const [chosen, choose] = useState<Chosen>(null);
  const edits = useMemo(() => new StillEdits(id), [id]);
  const index = typeof chosen === "number" && chosen < bees.length ? chosen : -1;
  const [bee, tapped] = [bees[index], Array.isArray(chosen) ? chosen : undefined];
  const carriers = bees.filter(carries).length;
  const setRamp = (corners: Point[] | null) => edits.change(() => ({ ramp: corners }));
  const add = (ends: Point[]) => edits.place(bees.length, ends).then(() => choose(bees.length));
  const step = (by: number) =>
    bees.length && choose((Math.max(index, -Math.max(by, 0)) + by + bees.length) % bees.length);
  const remove = bee && (() => edits.remove(index).then(() => choose(null)));
  const turn = bee && (() => edits.place(index, endsOf(bee).toReversed()));
  useKeys({
    n: () => step(1),
    p: () => step(-1),
    a: () => choose([]),
    t: turn,
    delete: remove,
    backspace: remove,
    escape: () => choose(null),
    undo: edits.undo,
  });

  let screenPixel = 1;
  function tap(at: Point) {
    if (tapped) return tapped.length ? add([tapped[0], at]) : choose([at]);
    const gaps = bees.map((row) => {
      const [[x, y], [toX, toY]] = endsOf(row);
      const reach = Math.max(0.6 * Math.hypot(toX - x, toY - y), REACH * screenPixel);
      return Math.hypot((x + toX) / 2 - at[0], (y + toY) / 2 - at[1]) / reach;
    });
    choose(Math.min(...gaps) < 1 ? gaps.indexOf(Math.min(...gaps)) : null);
  }

  function marks(unit: number) {
    screenPixel = unit;
    const outline = (points: Point[]) => (
      <Outline kind="ramp" name="Ramp" points={points} unit={unit} />
    );
    return (
      <>
        <PartImage owner={id} name="picture" size={size} />
        {ramp && chosen !== "ramp" && outline(ramp)}
        {bees.map(
          (row, i) => i !== index && <Arrow key={i} ends={endsOf(row)} pollen={carries(row)} />,
        )}
        {ramp && chosen === "ramp" && (
          <Handles
            points={ramp}
            {...{ unit, size }}
            label={(i) => `Ramp, corner ${i + 1}`}
            onChange={setRamp}
          >
            {outline}
          </Handles>
        )}
        {bee && (
          <Handles
            key={index}
            class="chosen"
            points={endsOf(bee)}
            {...{ unit, size }}
            label={(i) => (i ? "Stinger" : "Head")}
            onChange={(ends) => edits.place(index, ends)}
          >
            {(ends) => <Arrow ends={ends} />}
          </Handles>
        )}
        {tapped?.[0] && <circle class="tapped" cx={tapped[0][0]} cy={tapped[0][1]} r={5 * unit} />}
      </>
    );
  }

  const button = (name: string, act: () => unknown, disabled = false) => (
    <button key={name} type="button" disabled={disabled} onClick={act}>
      {name}
    </button>
  );
  let tools = [
    <p key="says" class="soft">
      Tap a bee to correct her.
    </p>,
    button("Add a bee", () => choose([])),
    button(ramp ? "Move the ramp" : "Draw the ramp", async () => {
      if (!ramp) await setRamp(newRamp(size));
      choose("ramp");
    }),
  ];
  if (tapped) {
    tools = [
      <p key="says" role="status">
        {tapped.length ? "Now tap the tip of her abdomen." : "Tap her head."}
      </p>,
      button("Put her in the middle", () => add(placed(size, [0.5, 0.45], [0.5, 0.55]))),
      button("Cancel", () => choose(null)),
    ];
  } else if (chosen === "ramp" && ramp) {
    tools = [
      <p key="says" class="soft">
        Drag the corners to those of the landing board, with the thick side at the hive.
      </p>,
      button("Hive on the next side", () => setRamp(turned(ramp))),
      button("There is no ramp", () => setRamp(null)),
      button("Done", () => choose(null)),
    ];
  } else if (bee) {
    tools = [
      <p key="says" class="soft">
        Bee {index + 1}. Drag her head or her stinger.
      </p>,
      <select
        key="kind"
        aria-label="Kind"
        value={kindOf(bee)}
        onChange={({ currentTarget }) =>
          edits.setKind(index, currentTarget.value as keyof typeof KINDS)
        }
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
    <>
      <Stage
        size={size}
        label="The entrance and its bees"
        follow={bee && endsOf(bee)[0]}
        onTap={tap}
      >
        {marks}
      </Stage>
      <div class="report">
        <p class="answer" role="status">
          {counted(bees.length, "bee")}
          {!!carriers && `, ${carriers} with pollen (pink)`}.{!ramp && " No ramp was found."}
        </p>
      </div>
      <div class="row">
        {tools}
        {button("Next bee", () => step(1), !bees.length)}
        {button("Undo", edits.undo, !edits.past.length)}
      </div>
      <label class="inline checkbox">
        <input
          type="checkbox"
          checked={still.checked}
          onChange={({ currentTarget: { checked } }) => edits.change(() => ({ checked }))}
        />
        Every bee is marked rightly, so it can go into a training set
      </label>
    </>
  );
}

export function StillPage({ id }: { id: string }) {
  const found = useLive(async () => ({ still: await db.stills.get(id) }), [id]);
  const ids = useAnswer(async () => (await allStills()).map((row) => row.id), [id]) ?? [];
  const still = found?.still;
  const rose = useAnswer(
    () => still && call("entrance.app.stills.rose", { bees: still.bees }),
    [still?.bees],
  );
  if (!still) return found ? <p>This picture has been deleted.</p> : null;
  const neighbours = Object.entries({ "Previous picture": -1, "Next picture": 1 }).map(
    ([name, by]) => [name, ids[ids.indexOf(id) + by]],
  );
  const remove = () =>
    confirm(`Delete ${still.path} for good?`) && deleteStills([id]).then(() => go("entrance"));
  return (
    <>
      <div>
        <a class="back" href="#/entrance">
          ← Entrance
        </a>
        <h1 class="small">{still.path}</h1>
      </div>
      <Editor still={still} />
      <section class="card report">{rose && <Figures html={rose} />}</section>
      <div class="row">
        {neighbours.map(
          ([name, other]) =>
            other && (
              <a key={name} class="button" href={`#/entrance/picture/${other}`}>
                {name}
              </a>
            ),
        )}
        <button type="button" onClick={() => downloadBees([still])}>
          Download bees.csv
        </button>
        <button type="button" class="quiet" onClick={remove}>
          Delete the picture
        </button>
      </div>
    </>
  );
}
