/** A user's changes to a picture's bees and ramp, in the order made, and their undoing. */
import { call } from "../runtime/engine";
import { complain } from "../shell/notices";
import { db } from "../shell/store/db";
import type { StillRow } from "../shell/store/entrance";
import type { Point } from "../shell/store/schema";
import { changeStill } from "./store";

type Marks = Pick<StillRow, "bees" | "ramp" | "checked">;

/** The last two columns of a bee's row, for each kind. */
export const KINDS = { Worker: [0, 0], Drone: [1, 0], "Pollen carrier": [0, 1] };
const KIND_AT = 9;

export const kindOf = (bee: (number | null)[]) =>
  bee[KIND_AT] ? "Drone" : bee[KIND_AT + 1] ? "Pollen carrier" : "Worker";

export const carries = (bee: (number | null)[]) => kindOf(bee) === "Pollen carrier";

export class StillEdits {
  readonly past: Marks[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly id: string) {}

  private inTurn(work: () => Promise<unknown>) {
    this.queue = this.queue.then(work).catch(complain);
    return this.queue;
  }

  change = (edit: (now: Marks) => Partial<Marks> | Promise<Partial<Marks>>) =>
    this.inTurn(async () => {
      const row = await db.stills.get(this.id);
      if (!row) return;
      const changes = await edit(row);
      this.past.push({ bees: row.bees, ramp: row.ramp, checked: row.checked });
      await changeStill(this.id, changes);
    });

  undo = () =>
    this.inTurn(async () => this.past.length && changeStill(this.id, this.past.pop() as Marks));

  /** An index past the last adds a bee. */
  place = (index: number, [head, stinger]: Point[]) =>
    this.change(async ({ bees }) => {
      const drawn = await call("entrance.app.stills.drawn", { head, stinger });
      const kind = (bees[index] ?? drawn).slice(KIND_AT);
      return { bees: bees.toSpliced(index, 1, [...drawn.slice(0, KIND_AT), ...kind]) };
    });

  setKind = (index: number, kind: keyof typeof KINDS) =>
    this.change(({ bees }) => ({
      bees: bees.with(index, [...bees[index].slice(0, KIND_AT), ...KINDS[kind]]),
    }));

  remove = (index: number) => this.change(({ bees }) => ({ bees: bees.toSpliced(index, 1) }));
}
