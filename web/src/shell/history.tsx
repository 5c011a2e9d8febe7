/** The user's edits, run in the order made, and undone on the page where they were made. */
import { signal } from "@preact/signals";
import type { Table, UpdateSpec } from "dexie";
import { useKeys } from "./hooks";
import { complain, tell } from "./notices";

type Revert = () => unknown;

const histories = new Map<string, History>();

export class History {
  readonly steps = signal<{ label: string; revert: Revert }[]>([]);
  private queue: Promise<unknown> = Promise.resolve();

  /** `id` is that of the colony, recording, camera or picture that the page is about. */
  static of(id: string): History {
    const history = histories.get(id) ?? new History();
    histories.set(id, history);
    return history;
  }

  /** After all that was asked for before, so that quick taps and keys lose nothing. */
  inTurn(work: () => unknown): Promise<unknown> {
    this.queue = this.queue.then(work).catch(complain);
    return this.queue;
  }

  /** `work` saves a change, and gives what takes it back, or nothing if it changed nothing. */
  edit(label: string, work: () => Promise<Revert | undefined>) {
    return this.inTurn(async () => {
      const revert = await work();
      if (revert) this.steps.value = [...this.steps.value, { label, revert }];
    });
  }

  /** Sets the fields that `edit` gives for the stored row. Undoing it restores only those. */
  change<Row extends { changed: number }>(
    label: string,
    table: Table<Row, string>,
    id: string,
    edit: (row: Row) => Partial<Row> | Promise<Partial<Row>>,
  ) {
    const set = (fields: object) =>
      table.update(id, { ...fields, changed: Date.now() } as unknown as UpdateSpec<Row>);
    return this.edit(label, async () => {
      const row = await table.get(id);
      if (!row) return;
      const fields = await edit(row);
      await set(fields);
      const before = Object.keys(fields).map((key) => [key, row[key as keyof Row]]);
      return () => set(Object.fromEntries(before));
    });
  }

  undo = () =>
    this.inTurn(async () => {
      const step = this.steps.value.at(-1);
      if (!step) return;
      await step.revert();
      this.steps.value = this.steps.value.slice(0, -1);
      tell(`Undone: ${step.label}.`);
    });
}

/** While it is in the page, Ctrl+Z does the same. */
export function UndoButton({ history }: { history: History }) {
  useKeys({ undo: history.undo });
  return (
    <button type="button" disabled={!history.steps.value.length} onClick={history.undo}>
      Undo
    </button>
  );
}
