/** A recording is counted at its hive's entrance, wherever that is found in its picture. */
import { runJob } from "../runtime/engine";
import { atomically, db } from "../shell/store/db";
import type { Layout, RecordingRow } from "../shell/store/entrance";
import { type Bytes, getPart } from "../shell/store/parts";
import { chunksOf, setLayout, timeOf, UNMARKED } from "./store";

/** Each try takes a few tenths of a second. */
const MOST_TRIED = 8;

/** Stored pictures as a job's files, by their owners' ids. */
export async function picturesOf(...ids: string[]) {
  const file = async (id: string) => new Blob([(await getPart(id, "picture")) as Bytes]);
  return new Map(await Promise.all(ids.map(async (id) => [id, await file(id)] as const)));
}

/** The hive's entrances: first the latest before the recording, so that a correction holds onward. */
export async function entrancesFor(row: RecordingRow) {
  const all = await db.entrances.where({ colonyId: row.colonyId }).sortBy("time");
  const earlier = all.filter(({ time }) => time <= timeOf(row));
  const confirmed = [...earlier.toReversed(), ...all.slice(earlier.length)].slice(0, MOST_TRIED);
  // Where the picture lies in the recording is known for sure once the tracks have reached it.
  const follows = confirmed
    .map(({ id, changed }) => `${id} ${changed} ${row.reached >= row.pictureTime}`)
    .join();
  return { confirmed, follows, stale: row.follows !== null && row.follows !== follows };
}

/** Brings its layout up to date. That follows from other records, so it is no change to this one. */
export async function follow(row: RecordingRow): Promise<void> {
  const { id } = row;
  const { confirmed, follows, stale } = await entrancesFor(row);
  let layout = UNMARKED;
  if (row.follows === null && !row.layout.entrance) {
    // Format 2 counted at a proposed entrance without asking, and kept it only in the summary.
    const summary = await getPart(id, "summary");
    const entrance = summary && JSON.parse(new TextDecoder().decode(summary)).entrance;
    if (entrance) await db.recordings.update(id, { layout: { ...row.layout, entrance } });
  }
  if (!stale || !row.chunks) return;
  if (confirmed.length) {
    const carried = await runJob("entrance.app.hives.carry", {
      given: { recording: row, confirmed },
      files: await picturesOf(id, ...confirmed.map((one) => one.id)),
      onReport: ({ chunks }) => chunks && chunksOf(id, ...chunks),
    });
    layout = (carried as Layout | null) ?? UNMARKED;
  }
  await atomically(async () => {
    const now = await db.recordings.get(id);
    if (!now || now.follows === null) return;
    if (JSON.stringify(layout) !== JSON.stringify(now.layout)) await setLayout(now, layout);
    await db.recordings.put({ ...now, follows });
  });
}
