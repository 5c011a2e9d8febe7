/** Asks the core about stored recordings, and hands it their chunks as it wants them. */
import { signal } from "@preact/signals";
import { type Result, runJob } from "../runtime/engine";
import { atomically, db } from "../shell/store/db";
import type { RecordingRow } from "../shell/store/entrance";
import { type Bytes, getPart, putPart } from "../shell/store/parts";
import { entrancesFor, follow } from "./hives";
import type { Second } from "./paint";
import { chunksOf, summariesOf } from "./store";

const KEPT_COUNTS = 4;
const KEPT_SECONDS = 8;

export type Count = Result<"entrance.app.recordings.count">;
export type Proposal = Result<"entrance.app.recordings.propose">;
/** Until its entrance is confirmed, a recording has no count. */
type Outcome = { count?: Count; proposal?: Proposal; problem?: string };

const about = <More>(recording: RecordingRow, more: More, take?: (piece: Bytes) => void) => ({
  given: { recording, ...more },
  onReport: ({ chunks, piece }: { chunks?: [number, number]; piece?: Bytes }) =>
    chunks ? chunksOf(recording.id, ...chunks) : piece && take?.(piece),
});

/** The latest, by recording. */
export const outcomes = signal(new Map<string, Outcome>());
const turns = new Map<string, { now: Promise<void>; next?: Promise<void> }>();

async function outcomeOf(id: string): Promise<Outcome> {
  await db.recordings.get(id).then((row) => row && follow(row));
  const row = await db.recordings.get(id);
  if (!row?.chunks) return {};
  if (!row.layout.entrance) {
    return { proposal: await runJob("entrance.app.recordings.propose", about(row, {})) };
  }
  const days = await summariesOf(row.colonyId, id);
  const count = (await runJob("entrance.app.recordings.count", about(row, { days }))) as Count;
  const { entered, left, ranges, summary } = count;
  // These follow from the record, so they do not count as a change to it.
  await atomically(async () => {
    const now = await db.recordings.get(id);
    if (JSON.stringify(now?.layout) !== JSON.stringify(row.layout)) return;
    await db.recordings.update(id, { entered, left, ranges });
    await putPart(id, "summary", summary);
  });
  return { count };
}

/** Brings a recording's outcome and summary up to date. Calls that wait for their turn share one. */
export function recount(id: string): Promise<void> {
  const turn = turns.get(id) ?? { now: Promise.resolve() };
  turns.set(id, turn);
  turn.next ??= turn.now.then(() => {
    turn.next = undefined;
    turn.now = outcomeOf(id)
      .catch((error: Error) => ({ problem: error.message }))
      .then((outcome) => {
        const others = [...outcomes.value].filter(([other]) => other !== id);
        outcomes.value = new Map([...others.slice(1 - KEPT_COUNTS), [id, outcome]]);
      });
    return turn.now;
  });
  return turn.next;
}

/** Counts those of the recordings whose hive's entrance has changed since they were counted. */
export async function settle(rows: RecordingRow[]): Promise<void> {
  for (const { id } of rows) {
    const row = await db.recordings.get(id);
    if (!row?.chunks) continue;
    const uncounted =
      row.layout.entrance && row.entered === null && !(await getPart(id, "summary"));
    if (uncounted || (await entrancesFor(row)).stale) await recount(id);
  }
}

/** Gives the drawings of each second of a recording, and remembers the last few. */
export function drawingsOf(row: RecordingRow): (second: number) => Promise<Second> {
  const kept = new Map<number, Promise<Second>>();
  const drawn = async (second: number) =>
    JSON.parse((await runJob("entrance.app.recordings.drawings", about(row, { second }))) ?? "");
  return (second) => {
    const found = kept.get(second) ?? drawn(second);
    kept.set(second, found);
    if (kept.size > KEPT_SECONDS) kept.delete(kept.keys().next().value as number);
    return found;
  };
}

export async function fileOf(row: RecordingRow, name: string): Promise<Blob> {
  // As blobs, which the browser moves to disk when they are many.
  const pieces: Blob[] = [];
  const days = await summariesOf(row.colonyId, row.id);
  const picture = (await getPart(row.id, "picture")) as Bytes;
  const take = (piece: Bytes) => pieces.push(new Blob([piece]));
  await runJob("entrance.app.recordings.write", about(row, { days, name, picture }, take));
  return new Blob(pieces);
}
