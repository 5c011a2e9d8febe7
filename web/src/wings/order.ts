import { call } from "../runtime/engine";
import type { WingRow } from "../shell/store/schema";
import { type Description, stateOf } from "./WingCard";

export interface Described {
  wing: WingRow;
  description?: Description;
}

export async function worstFirst(wings: WingRow[]): Promise<Described[]> {
  const descriptions = await call("wings.app.calls.describe", {
    wings: wings.map((wing) => wing.record),
  });
  const described = wings.map((wing, i) => ({ wing, description: descriptions[i] }));
  return described.sort((a, b) => b.description.urgency - a.description.urgency);
}

export const awaitsReview = ({ wing }: Described) => stateOf(wing.record) === "review";
