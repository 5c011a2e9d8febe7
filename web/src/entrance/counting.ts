/** Asks the core about stored recordings, and hands it their chunks as it wants them. */
import { signal } from "@preact/signals";
import { runJob } from "../runtime/engine";
import { atomically, db } from "../shell/store/db";
import type { RecordingRow } from "../shell/store/entrance";
import { type Bytes, putPart } from "../shell/store/parts";
import { chunksOf, summariesOf } from "./store";
import type { Count, Second } from "./types";

const KEPT_COUNTS = 4;
const KEPT_SECONDS = 8;

function ask<Value>(
  name: string,
  recording: RecordingRow,
  given: object,
  take?: (piece: Bytes) => void,
) {
  return runJob(`entrance.app.recordings.${name}` as "entrance.app.recordings.count", {
    given: { recording, days: [], ...given },
    onReport: ({ chunks, piece }) =>
      chunks ? chunksOf(recording.id, chunks[0], chunks[1]) : take?.(piece),
  }) as Promise<Value>;
}

/** The latest counts, by recording. */
export const counts = signal(new Map<string, Count>());
const turns = new Map<string, { now: Promise<void>; next?: Promise<void> }>();

async function countNow(id: string) {
  const row = await db.recordings.get(id);
  if (!row?.chunks) return;
  const days = await summariesOf(row.colonyId, id);
  const count = await ask<Count>("count", row, { days }).catch(async (error) => {
    if (await db.recordings.get(id)) throw error;
  });
  if (!count) return;
  // These follow from the record, so they do not count as a change to it.
  await atomically(async () => {
    const { entered, left, summary } = count;
    if (!(await db.recordings.get(id))) return;
    await Promise.all([
      db.recordings.update(id, { entered, left }),
      putPart(id, "summary", summary),
    ]);
  });
  const others = [...counts.value].filter(([other]) => other !== id);
  counts.value = new Map([...others.slice(1 - KEPT_COUNTS), [id, count]]);
}

/** Brings a recording's count and summary up to date. Calls that wait for their turn share one. */
export function recount(id: string): Promise<void> {
  const turn = turns.get(id) ?? { now: Promise.resolve() };
  turns.set(id, turn);
  const start = () => {
    turn.next = undefined;
    turn.now = countNow(id);
    return turn.now;
  };
  turn.next ??= turn.now.then(start, start);
  return turn.next;
}

/** Gives the drawings of each second of a recording, and remembers the last few. */
export function drawingsOf(row: RecordingRow): (second: number) => Promise<Second> {
  const kept = new Map<number, Promise<Second>>();
  return (second) => {
    const found = kept.get(second) ?? ask<string>("drawings", row, { second }).then(JSON.parse);
    kept.set(second, found);
    if (kept.size > KEPT_SECONDS) kept.delete(kept.keys().next().value as number);
    return found;
  };
}

export async function fileOf(row: RecordingRow, name: string): Promise<Blob> {
  // As blobs, which the browser moves to disk when they are many.
  const pieces: Blob[] = [];
  const days = await summariesOf(row.colonyId, row.id);
  await ask("write", row, { days, name }, (piece) => void pieces.push(new Blob([piece])));
  return new Blob(pieces);
}
