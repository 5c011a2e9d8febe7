/** The user's changes to wings. Each is saved at once, and can be undone. */
import { signal } from "@preact/signals";
import { tell } from "../shell/notices";
import { go, route } from "../shell/route";
import { changeWings, moveWings } from "../shell/store/colonies";
import type { ColonyRow, WingRecord, WingRow } from "../shell/store/schema";

interface Step {
  label: string;
  /** The wing to show, when the step is undone from another wing's page. */
  wingId?: string;
  revert(): Promise<unknown>;
}

export const history = signal<Step[]>([]);

function remember(step: Step) {
  history.value = [...history.value, step];
}

export async function undo(): Promise<void> {
  const step = history.value.at(-1);
  if (!step) return;
  history.value = history.value.slice(0, -1);
  await step.revert();
  if (step.wingId && route.value[0] === "wing") go("wing", step.wingId);
  tell(`Undone: ${step.label}.`);
}

export async function setVerdict(id: string, verdict: WingRecord["verdict"]): Promise<void> {
  let before: WingRecord["verdict"] = null;
  const set = (to: WingRecord["verdict"]) =>
    changeWings([id], ({ record }) => {
      [before, record.verdict] = [record.verdict, to];
    });
  await set(verdict);
  remember({
    label: verdict ? `wing ${verdict}` : "decision withdrawn",
    wingId: id,
    revert: () => set(before),
  });
}

type Landmarks = WingRecord["landmarks"];

/** `places` holds the new landmarks by index. The others stay, whatever another tab did to them. */
export async function setLandmarks(
  id: string,
  places: Map<number, Landmarks[number]>,
): Promise<void> {
  const before = new Map<number, Landmarks[number]>();
  const set = (to: typeof places) =>
    changeWings([id], ({ record, original }) => {
      record.landmarks = record.landmarks.map((old, index) => {
        if (to.has(index) && !before.has(index)) before.set(index, old);
        return to.get(index) ?? old;
      });
      record.corrected = JSON.stringify(record.landmarks) !== JSON.stringify(original);
    });
  await set(places);
  remember({ label: "landmarks changed", wingId: id, revert: () => set(before) });
}

export async function regroup(wings: WingRow[], from: ColonyRow, to: ColonyRow): Promise<void> {
  const ids = wings.map((wing) => wing.id);
  await moveWings(ids, to);
  remember({ label: "wings moved", revert: () => moveWings(ids, from) });
  tell(`Moved to ${to.name}.`);
}
