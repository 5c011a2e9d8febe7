/** The state of one run's review. Steps run one after another, so that fast keys act in order. */
import { signal } from "@preact/signals";
import { call } from "../runtime/engine";
import { complain, tell } from "../shell/notices";
import { db } from "../shell/store/db";
import type { Review } from "../shell/store/flowers";
import { asked, changeRun } from "./records";
import { type Action, type Edit, undecided, type View, type Visit } from "./types";

const VERDICTS: Action[] = ["confirmed", "not a bee", "no visit", "lookalikes"];

export class Reviewing {
  readonly view = signal<View | undefined>(undefined);
  readonly key = signal("");
  readonly frame = signal(0);
  /** The first frame of the empty stretch that is being checked. */
  readonly checking = signal<number | null>(null);
  readonly adding = signal(false);
  readonly earlier = signal<{ review: Review; key: string }[]>([]);
  private queue: Promise<unknown> = Promise.resolve();
  private shown = "";

  constructor(private readonly id: string) {}

  get visit(): Visit | undefined {
    return this.view.value?.visits.find((visit) => visit.key === this.key.value);
  }

  private later(step: () => unknown) {
    this.queue = this.queue.then(step).catch(complain);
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
    this.later(async () => {
      await this.current();
      if (!this.visit && this.checking.value === null) this.show(this.view.value?.visits[0]);
    });
  }

  choose(visit: Visit, frame = visit.first) {
    this.later(() => {
      [this.key.value, this.frame.value, this.checking.value] = [visit.key, frame, null];
    });
  }

  stepVisit(by: number) {
    this.later(() => {
      const visits = this.view.value?.visits ?? [];
      this.checking.value = null;
      this.show(visits[visits.indexOf(this.visit as Visit) + by] ?? this.visit);
    });
  }

  stepFrame(by: number, frames: number) {
    this.later(() => {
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
    this.later(() => this.offerCheck());
  }

  edit(action: Action, more: Partial<Edit> = {}) {
    this.later(async () => {
      const [run, key] = [await this.current(), this.key.value];
      const answers = action === "empty" || action === "missed";
      const frame = answers ? this.checking.value : this.frame.value;
      if (!run || frame === null) return;
      const result = await call("flowers.app.review.edit", { run, action, key, frame, ...more });
      await changeRun(this.id, { review: result.review });
      this.earlier.value = [...this.earlier.value.slice(-99), { review: run.review, key }];
      await this.current();
      this.key.value = result.key;
      this.adding.value = action === "missed";
      if (action === "empty") this.offerCheck();
      else this.checking.value = null;
      const waiting = this.view.value?.visits.find(undecided);
      if (VERDICTS.includes(action) && waiting) this.show(waiting);
    });
  }

  undo() {
    this.later(async () => {
      const last = this.earlier.value.at(-1);
      if (!last) return;
      await changeRun(this.id, { review: last.review });
      this.earlier.value = this.earlier.value.slice(0, -1);
      await this.current();
      this.key.value = last.key;
      this.show(this.visit ?? this.view.value?.visits[0]);
    });
  }
}
