/** The flower job's part of the stored format. */
import * as v from "valibot";
import { identity } from "../store/identity";

export const FLOWER_ROWS = {
  flowerRuns: v.object({ ...identity }),
};

/** Dexie's: the key, and then the fields to look rows up by. */
export const FLOWER_INDEXES: Record<keyof typeof FLOWER_ROWS, string> = {
  flowerRuns: "id",
};
