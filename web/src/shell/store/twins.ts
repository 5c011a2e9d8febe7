/**
 * A backup may hold what is here already under other ids, when the same files were read on two
 * devices. Its rows then take the ids of their twins, so that nothing counts twice.
 */
import { sameFile } from "./fingerprint";
import { mergedCamera } from "./flowers";
import { groupBy } from "./identity";
import type { Rows, Tables } from "./schema";

/** Rows by the size of their file. */
function finder<Row extends { fingerprint: string }>(rows: Row[]) {
  const size = (row: Row) => Number.parseInt(row.fingerprint, 10);
  const bySize = groupBy(rows, size);
  return (row: Row) =>
    bySize.get(size(row))?.find((other) => sameFile(other.fingerprint, row.fingerprint));
}

/** Whether the user has worked on a row. Of two twins, such a one is kept, and of two such the later. */
const WORKED_ON: { [Name in keyof Rows]?: (row: Rows[Name], all: Tables) => unknown } = {
  colonies: (row, { sheets }) =>
    !sheets.some(({ group }) => group === row.name) ||
    row.apiary ||
    row.queen ||
    row.date ||
    row.notes ||
    row.caste !== "worker",
  wings: ({ record, sheetId, colonyId }, { sheets }) =>
    !sheets.some((sheet) => sheet.id === sheetId && sheet.colonyId === colonyId) ||
    record.verdict ||
    record.corrected,
  stills: (row) => row.checked,
  recordings: ({ follows }) => follows === null,
  flowerRuns: ({ review, start, interval }) =>
    review.decided.length || review.checks.length || start || interval,
};

/** How far a recording has been looked through. */
const reach = (row: object) => Number("done" in row ? row.done : "reached" in row && row.reached);

/** Changes the rows of `theirs`, and gives the new ids by the old. */
export function joinTwins(theirs: Tables, ours: Tables): Map<string, string> {
  const ids = new Map<string, string>();
  const here = new Map(Object.values(ours).flatMap((rows) => rows.map((row) => [row.id, row])));
  const taken = new Set(Object.values(theirs).flatMap((rows) => rows.map((row) => row.id)));
  function join(id: string, twin: string | undefined) {
    if (!twin || here.has(id) || ids.has(id) || taken.has(twin)) return;
    ids.set(id, twin);
    taken.add(twin);
  }
  function byFile<Row extends { id: string; fingerprint: string }>(
    rows: Row[],
    own: Row[],
    site?: (row: Row) => string,
  ) {
    const twinOf = finder(own);
    for (const row of rows) {
      const twin = twinOf(row);
      join(row.id, twin?.id);
      if (twin && site) join(site(row), site(twin));
    }
  }

  byFile(theirs.sheets, ours.sheets, (row) => row.colonyId);
  byFile(theirs.stills, ours.stills);
  byFile(theirs.recordings, ours.recordings, (row) => row.colonyId);
  byFile(theirs.flowerRuns, ours.flowerRuns, (row) => row.cameraId);
  for (const { id, name, size } of theirs.flowerCameras) {
    join(id, ours.flowerCameras.find((own) => `${[own.name, own.size]}` === `${[name, size]}`)?.id);
  }
  const place = ({ sheetId, record }: Rows["wings"]) =>
    `${ids.get(sheetId) ?? sheetId} ${record.number} ${record.origin === "measured" || record.file}`;
  const wings = new Map(ours.wings.map((wing) => [place(wing), wing.id]));
  for (const wing of theirs.wings) join(wing.id, wings.get(place(wing)));

  for (const [name, rows] of Object.entries(theirs)) {
    const workedOn = WORKED_ON[name as keyof Rows] as
      | ((row: unknown, all: Tables) => unknown)
      | undefined;
    for (const row of rows as unknown as Record<string, string | number>[]) {
      const twin = here.get(ids.get(row.id as string) ?? "");
      for (const key of ["id", "colonyId", "sheetId", "cameraId", "recordingId"])
        if (ids.has(row[key] as string)) row[key] = ids.get(row[key] as string) as string;
      if (!twin) continue;
      if (name === "flowerCameras") Object.assign(row, mergedCamera(twin as never, row as never));
      else {
        const [its, own] = [!!workedOn?.(row, theirs), !!workedOn?.(twin, ours)];
        if (its && own) continue;
        row.changed = twin.changed + Number(its || (!own && reach(row) > reach(twin)));
      }
    }
  }
  for (const camera of theirs.flowerCameras) {
    const namesake = ours.flowerCameras.find((own) => own.name === camera.name);
    if (namesake && !taken.has(namesake.id)) camera.name += ` (${camera.size.join(" × ")})`;
  }
  return ids;
}
