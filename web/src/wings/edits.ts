/** The user's changes to wings. Each is saved at once, and can be undone on its colony's pages. */
import { History } from "../shell/history";
import { tell } from "../shell/notices";
import { go, route } from "../shell/route";
import type { ColonyRow, WingRecord, WingRow } from "../shell/store/schema";
import { changeWings, moveWings } from "./store";

/** `set` saves a value, and gives the one before it. */
const edit = <T>(wing: WingRow, label: string, to: T, set: (stored: WingRow, to: T) => T) =>
  History.of(wing.colonyId).edit(label, async () => {
    let before: T;
    await changeWings([wing.id], (stored) => {
      before = set(stored, to);
    });
    return async () => {
      await changeWings([wing.id], (stored) => set(stored, before));
      if (route.value[0] === "wing") go("wing", wing.id);
    };
  });

export const setVerdict = (wing: WingRow, verdict: WingRecord["verdict"]) =>
  edit(wing, verdict ? `wing ${verdict}` : "decision withdrawn", verdict, ({ record }, to) => {
    const before = record.verdict;
    record.verdict = to;
    return before;
  });

/** `places` holds the new landmarks by index. The others stay, whatever another tab did to them. */
export const setLandmarks = (wing: WingRow, places: Map<number, WingRecord["landmarks"][number]>) =>
  edit(wing, "landmarks changed", places, ({ record, original }, to) => {
    const before = new Map([...record.landmarks.entries()].filter(([index]) => to.has(index)));
    record.landmarks = record.landmarks.map((old, index) => to.get(index) ?? old);
    record.corrected = JSON.stringify(record.landmarks) !== JSON.stringify(original);
    return before;
  });

export const regroup = (wings: WingRow[], from: ColonyRow, to: ColonyRow) =>
  History.of(from.id).edit("wings moved", async () => {
    const ids = wings.map((wing) => wing.id);
    await moveWings(ids, to);
    tell(`Moved to ${to.name}.`);
    return () => moveWings(ids, from);
  });
