/** Review of one wing. Deciding on it leads to the next that needs a look. */

import { History, UndoButton } from "../shell/history";
import { useAnswer, useKeys, useLive } from "../shell/hooks";
import { go } from "../shell/route";
import { db } from "../shell/store/db";
import type { WingRecord } from "../shell/store/schema";
import { Corrections } from "./Corrections";
import { setVerdict } from "./edits";
import { awaitsReview, worstFirst } from "./order";
import { wingsOf } from "./store";
import { Badge, stateOf, titleOf } from "./WingCard";

async function load(id: string) {
  const wing = await db.wings.get(id);
  const [colony, sheet] = wing
    ? await Promise.all([db.colonies.get(wing.colonyId), db.sheets.get(wing.sheetId)])
    : [];
  return { wing, colony, sheet };
}

export function WingPage({ id }: { id: string }) {
  const data = useLive(() => load(id), [id]);
  const { wing, colony } = data ?? {};
  const ordered =
    useAnswer(() => colony && wingsOf(colony.id).then(worstFirst), [colony?.id]) ?? [];
  const place = ordered.findIndex((other) => other.wing.id === id);
  const step = (by: number) =>
    ordered[place + by] && (() => go("wing", ordered[place + by].wing.id));

  async function decide(verdict: WingRecord["verdict"]) {
    if (!wing) return;
    await setVerdict(wing, verdict);
    if (stateOf(wing.record) !== "review") return;
    const next = (await worstFirst(await wingsOf(wing.colonyId))).find(awaitsReview);
    if (next) go("wing", next.wing.id);
    else go("colony", wing.colonyId);
  }

  const excluded = wing?.record.verdict === "excluded";
  const [accept, toggle] = [() => decide("confirmed"), () => decide(excluded ? null : "excluded")];
  useKeys({ c: accept, x: toggle, n: step(1), p: step(-1) });
  if (!data) return null;
  if (!wing || !colony) return <h1>This wing is no longer here.</h1>;
  const { record } = wing;
  return (
    <>
      <div class="row spread">
        <a class="back" href={`#/colony/${colony.id}`}>
          ← {colony.name || "Colony"}
        </a>
        <div class="row">
          <button type="button" disabled={!step(-1)} onClick={step(-1)}>
            Previous
          </button>
          <button type="button" disabled={!step(1)} onClick={step(1)}>
            Next
          </button>
        </div>
      </div>
      <div class="row">
        <h1 class="small">{titleOf(record)}</h1>
        <Badge record={record} />
        {record.corrected && <span class="badge">Corrected</span>}
        {colony.caste !== "worker" && <span class="badge">Unvalidated for {colony.caste}s</span>}
      </div>
      {record.reason && <p class="banner">{ordered[place]?.description?.reason}</p>}
      <Corrections wing={wing} />
      <div class="row decisions">
        <button
          type="button"
          class="primary"
          disabled={record.verdict === "confirmed"}
          onClick={accept}
        >
          Confirm
        </button>
        <button type="button" onClick={toggle}>
          {excluded ? "Include again" : "Exclude"}
        </button>
        <UndoButton history={History.of(colony.id)} />
      </div>
      <p class="soft">
        Drag a landmark to the middle of its vein junction. Keys: Tab picks a landmark, arrows move
        it, + and − zoom, C confirms, X excludes, N and P go to the next and previous wing.{" "}
        {data.sheet?.preview && (
          <a href={`#/sheet/${wing.sheetId}/${colony.id}`}>Add a missed wing from this picture</a>
        )}
      </p>
    </>
  );
}
