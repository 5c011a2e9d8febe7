/** Each colony's numbers, asked of the core once and then kept. */
import { call, type Result } from "../runtime/engine";
import { atomically, db } from "../shell/store/db";
import type { Standard } from "../shell/store/schema";
import { recordOf, wingsOf } from "./store";

export type Summary = Result<"wings.app.calls.summary">;

export async function summaryOf(id: string, edited: Standard[]): Promise<Summary | undefined> {
  const stamp = CORE_REVISION + JSON.stringify(edited);
  const kept = await db.summaries.get(id);
  if (kept?.summary && kept.stamp === stamp) return kept.summary;
  const colony = await db.colonies.get(id);
  if (!colony) return undefined;
  const summary = await call("wings.app.calls.summary", {
    colony: recordOf(colony, await wingsOf(id)),
    edited,
  });
  const keep = async () => {
    // An edit meanwhile has left a new stamp, and this summary does not know of it.
    if ((await db.summaries.get(id))?.stamp === kept?.stamp)
      await db.summaries.put({ id, stamp, summary });
  };
  // It is only a cache, so a full disk need not stop the numbers from showing.
  await atomically(keep).catch(() => {});
  return summary;
}
