/** A colony's recordings, day beside day. */
import { useEffect } from "preact/hooks";
import { call } from "../runtime/engine";
import { useAnswer, useLive } from "../shell/hooks";
import { tell } from "../shell/notices";
import { go } from "../shell/route";
import { atomically, db } from "../shell/store/db";
import type { RecordingRow } from "../shell/store/entrance";
import { button } from "../shell/taps";
import { chosenColony } from "./batch";
import { settle } from "./counting";
import { Intake } from "./Intake";
import { Figures, Ranged } from "./Results";
import { deleteHive, hiveNamed, latestFirst, summariesOf } from "./store";
import { clock, dated } from "./times";

interface Line {
  title: string;
  href: string;
  below: string;
  row?: RecordingRow;
}

function Counts({ row }: { row: RecordingRow }) {
  if (row.entered !== null) {
    return [row.entered, row.left].map((count, i) => (
      <td key={i}>
        <Ranged count={count} range={row.ranges[i]} />
      </td>
    ));
  }
  const why = row.layout.entrance ? "No count: see why" : "Confirm the entrance";
  return (
    <td colSpan={2}>{row.chunks ? <a href={`#/entrance/recording/${row.id}`}>{why}</a> : "–"}</td>
  );
}

export function RecordingTable({ lines }: { lines: Line[] }) {
  const rows = lines.flatMap(({ row }) => row ?? []);
  useEffect(() => void settle(rows), [rows.map(({ id }) => id).join()]);
  return (
    <div class="card scrolls">
      <table class="colonies">
        <thead>
          <tr>
            <th>Name</th>
            <th>Length</th>
            <th>In</th>
            <th>Out</th>
          </tr>
        </thead>
        <tbody>
          {lines.map(({ title, href, below, row }) => (
            <tr key={href}>
              <th>
                <a href={href}>{title}</a>
                <small>{below}</small>
              </th>
              <td>
                {row && clock(row.reached)}
                {row?.finished === false && <small>unfinished</small>}
              </td>
              {row ? <Counts row={row} /> : <td colSpan={2} />}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

async function load(colonyId: string) {
  const [colony, rows, summaries, wings] = await Promise.all([
    db.colonies.get(colonyId),
    db.recordings.where({ colonyId }).toArray(),
    summariesOf(colonyId),
    db.wings.where({ colonyId }).count(),
  ]);
  return { colony, rows: latestFirst(rows), summaries, wings };
}

export function HivePage({ id }: { id: string }) {
  const data = useLive(() => load(id), [id]);
  const { colony, rows = [], summaries = [], wings = 0 } = data ?? {};
  const chart = useAnswer(
    () => (summaries.length ? call("entrance.app.recordings.days", { summaries }) : undefined),
    [data],
  );
  useEffect(() => {
    if (colony) chosenColony.value = colony.name;
  }, [colony?.name]);
  if (!colony) return data ? <p>This colony has been deleted.</p> : null;

  const rename = (input: HTMLInputElement, name = input.value.trim()) =>
    atomically(async () => {
      if (name && ((await hiveNamed(name)) ?? id) === id)
        return Promise.all([
          db.colonies.update(id, { name, changed: Date.now() }),
          db.summaries.delete(id),
        ]);
      input.value = colony.name;
      tell("Each colony needs a name of its own.");
    });
  const remove = () =>
    confirm(`Delete the entrance and all recordings of ${colony.name} for good?`) &&
    deleteHive(id).then(() => {
      chosenColony.value = "";
      go("entrance");
    });
  const lines = rows.map((row) => ({
    title: row.source.started ? dated(row.source.started) : row.source.file,
    href: `#/entrance/recording/${row.id}`,
    below: row.source.started ? row.source.file : "No date",
    row,
  }));
  return (
    <>
      <div>
        <a class="back" href="#/entrance">
          ← Entrance
        </a>
        <h1>{colony.name}</h1>
      </div>
      {chart && (
        <section class="card report">
          <Figures html={chart} />
        </section>
      )}
      {rows.length > 0 && <RecordingTable lines={lines} />}
      <div class="row">
        <Intake />
        {wings > 0 && (
          <a class="button quiet" href={`#/colony/${id}`}>
            Its wings
          </a>
        )}
      </div>
      <section class="card row spread">
        <label class="inline">
          Name
          <input
            maxLength={200}
            defaultValue={colony.name}
            onChange={(event) => rename(event.currentTarget)}
          />
        </label>
        {button("Delete the hive", remove)}
      </section>
    </>
  );
}
