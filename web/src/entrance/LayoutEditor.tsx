/** Confirming a hive's entrance, moving it and the ramp, and drawing lines and areas to count at. */
import { useSignal } from "@preact/signals";
import type { ComponentProps } from "preact";
import { useMemo } from "preact/hooks";
import { call } from "../runtime/engine";
import { History } from "../shell/history";
import { complain } from "../shell/notices";
import type { Shape } from "../shell/Outline";
import { PartImage } from "../shell/PartImage";
import { ShapeEditor } from "../shell/ShapeEditor";
import { db } from "../shell/store/db";
import type { Layout, RecordingRow } from "../shell/store/entrance";
import type { Affine, Point } from "../shell/store/schema";
import type { Count, Proposal } from "./counting";
import { layoutOf, shapesOf, startsIn } from "./Shapes";
import { confirmLayout } from "./store";

type Editing = Pick<ComponentProps<typeof ShapeEditor>, "history" | "shapes" | "starts" | "tools">;

/** So that the picture and the buttons below it are on the screen together. */
const reveal = (element: Element | null) => element?.scrollIntoView();

async function keep(id: string, drift: Affine, change: (stored: Layout) => Layout) {
  const row = (await db.recordings.get(id)) as RecordingRow;
  const layout = change(row.layout);
  await call("entrance.app.hives.check", { layout, size: row.source.size });
  await confirmLayout(id, drift, layout);
}

function OnPicture(props: Editing & { row: RecordingRow; drift: Affine; save: Save }) {
  const { row, drift, ...editing } = props;
  const [{ size }, [[a, c, e], [b, d, f]]] = [row.source, drift];
  return (
    <ShapeEditor {...editing} size={size} label="The hive's entrance" keep={["entrance", "ramp"]}>
      <g transform={`matrix(${[a, b, c, d, e, f]})`}>
        <PartImage owner={row.id} name="picture" size={size} />
      </g>
    </ShapeEditor>
  );
}

type Save = (change: (stored: Shape[]) => Shape[]) => Promise<unknown>;

export function LayoutEditor({
  row,
  count,
  done,
}: {
  row: RecordingRow;
  count: Count;
  done(): void;
}) {
  const drift = count.drift as Affine;
  const shown = (layout: Layout) => shapesOf({ ...layout, ramp: layout.ramp ?? count.ramp });
  const save: Save = (change) => keep(row.id, drift, (now) => layoutOf(change(shown(now))));
  return (
    <div class="editing" ref={reveal}>
      <OnPicture
        {...{ row, drift, save }}
        history={History.of(row.id)}
        shapes={shown(row.layout)}
        starts={startsIn(row.source.size)}
        tools={
          <button type="button" class="primary" onClick={done}>
            Done
          </button>
        }
      />
    </div>
  );
}

/** The proposal improves as tracks come in, until the user takes hold of it. */
export function Question({ row, proposal }: { row: RecordingRow; proposal: Proposal }) {
  const [history, drawn] = [useMemo(() => new History(), []), useSignal<Shape[]>()];
  const [drift, starts] = [
    proposal.drift as Affine,
    { entrance: startsIn(row.source.size).entrance },
  ];
  const shapes = drawn.value ?? shapesOf({ entrance: proposal.entrance as Point[] | null });
  const save: Save = async (change) => (drawn.value = change(drawn.value ?? shapes));
  const { entrance } = layoutOf(shapes);
  const confirm = () => keep(row.id, drift, (now) => ({ ...now, entrance })).catch(complain);
  return (
    <section class="question" ref={reveal}>
      <div class="report">
        <h2 class="answer">{entrance ? "Is this the entrance?" : "Where is the entrance?"}</h2>
        <p class="soft">
          {row.follows
            ? "This does not look like the hive's earlier recordings, so mark the entrance again."
            : "You mark it once for this hive."}{" "}
          Only bees that pass inside the outline count, so let it cover the whole opening.
        </p>
        {proposal.advice.map((note) => (
          <p key={note} class="note">
            {note}
          </p>
        ))}
      </div>
      <OnPicture
        {...{ row, drift, history, shapes, starts, save }}
        tools={
          entrance && (
            <button type="button" class="primary" onClick={confirm}>
              Yes, count here
            </button>
          )
        }
      />
    </section>
  );
}
