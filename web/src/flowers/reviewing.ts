/** The state of one run's review. Steps run one after another, so that fast keys act in order. */
import { signal } from "@preact/signals";
import { call, type Given, type Result } from "../runtime/engine";
import { History } from "../shell/history";
import { tell } from "../shell/notices";
import { db } from "../shell/store/db";
import type { Review } from "../shell/store/flowers";
import { asked, changeRun } from "./records";

export type View = Result<"flowers.app.review.view">;
export type Visit = View["visits"][number];
type Edit = Given<"flowers.app.review.edit">;
export type Action = Edit["action"];

export const undecided = ({ status }: Visit) => status === "found" || status === "unsure";

const VERDICTS: Action[] = ["confirmed", "not a bee", "no visit", "lookalikes"];

export class Reviewing {
  readonly view = signal<View | undefined>(undefined);
  readonly key = signal("");
  readonly frame = signal(0);
  /** The first frame of the empty stretch that is being checked. */
  readonly checking = signal<number | null>(null);
  readonly adding = signal(false);
  readonly history: History;
  private shown = "";

  constructor(private readonly id: string) {
    this.history = History.of(id);
  }

  get visit(): Visit | undefined {
    return this.view.value?.visits.find((visit) => visit.key === this.key.value);
  }

  /** Brings the view up to date with the database. Gives nothing once the run is deleted. */
  private async current() {
    const row = await db.flowerRuns.get(this.id);
    const camera = row && (await db.flowerCameras.get(row.cameraId));
    if (!row || !camera) return;
    const run = await asked(row, camera);
    const state = JSON.stringify([run, row.done]);
    if (state !== this.shown) this.view.value = await call("flowers.app.review.view", { run });
    this.shown = state;
    return run;
  }

  private show(visit: Visit | undefined) {
    this.key.value = visit?.key ?? "";
    if (visit) this.frame.value = visit.first;
  }

  refresh() {
    this.history.inTurn(async () => {
      await this.current();
      if (!this.visit && this.checking.value === null) this.show(this.view.value?.visits[0]);
    });
  }

  choose(visit: Visit, frame = visit.first) {
    this.history.inTurn(() => {
      [this.key.value, this.frame.value, this.checking.value] = [visit.key, frame, null];
    });
  }

  stepVisit(by: number) {
    this.history.inTurn(() => {
      const visits = this.view.value?.visits ?? [];
      this.checking.value = null;
      this.show(visits[visits.indexOf(this.visit as Visit) + by] ?? this.visit);
    });
  }

  stepFrame(by: number, frames: number) {
    this.history.inTurn(() => {
      this.frame.value = Math.min(Math.max(this.frame.value + by, 0), frames - 1);
    });
  }

  private offerCheck() {
    const next = this.view.value?.recall.next ?? null;
    this.checking.value = next;
    if (next === null) tell("No empty stretch is left to check.");
    else [this.key.value, this.frame.value] = ["", next];
  }

  check() {
    this.history.inTurn(() => this.offerCheck());
  }

  edit(action: Action, more: Partial<Edit> = {}) {
    this.history.edit("review changed", async () => {
      const [run, key] = [await this.current(), this.key.value];
      const answers = action === "empty" || action === "missed";
      const frame = answers ? this.checking.value : this.frame.value;
      if (!run || frame === null) return;
      const [review, next] = await call("flowers.app.review.edit", {
        run,
        action,
        key,
        frame,
        ...more,
      });
      await changeRun(this.id, { review });
      await this.current();
      this.key.value = next;
      this.adding.value = action === "missed";
      if (action === "empty") this.offerCheck();
      else this.checking.value = null;
      const waiting = this.view.value?.visits.find(undecided);
      if (VERDICTS.includes(action) && waiting) this.show(waiting);
      return async () => {
        await changeRun(this.id, { review: run.review as Review });
        await this.current();
        this.key.value = key;
        this.show(this.visit ?? this.view.value?.visits[0]);
      };
    });
  }
}
