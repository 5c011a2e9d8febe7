import { call } from "../runtime/engine";
import type { Description } from "../runtime/types";
import type { WingRow } from "../shell/store/schema";
import { stateOf } from "./WingCard";

export interface Described {
  wing: WingRow;
  description?: Description;
}

export async function worstFirst(wings: WingRow[]): Promise<Described[]> {
  const descriptions = await call("describe", { wings: wings.map((wing) => wing.record) });
  const described = wings.map((wing, i) => ({ wing, description: descriptions[i] }));
  return described.sort((a, b) => b.description.urgency - a.description.urgency);
}

export const awaitsReview = ({ wing }: Described) => stateOf(wing.record) === "review";
