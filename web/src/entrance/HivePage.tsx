/** A colony's recordings, day beside day. */
import { useEffect } from "preact/hooks";
import { call } from "../runtime/engine";
import { useAnswer, useLive } from "../shell/hooks";
import { db } from "../shell/store/db";
import type { RecordingRow } from "../shell/store/entrance";
import { chosenColony } from "./batch";
import { Intake } from "./Intake";
import { Figures } from "./Results";
import { byTime, summariesOf } from "./store";
import { clock, dated } from "./times";

export function RecordingTable({
  rows,
  label,
}: {
  rows: RecordingRow[];
  label(row: RecordingRow): [title: string, href: string, below: string];
}) {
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
          {rows.map((row) => {
            const [title, href, below] = label(row);
            return (
              <tr key={row.id}>
                <th>
                  <a href={href}>{title}</a>
                  <small>{below}</small>
                </th>
                <td>
                  {clock(row.reached)}
                  {!row.finished && <small>unfinished</small>}
                </td>
                <td>{row.entered ?? "–"}</td>
                <td>{row.left ?? "–"}</td>
              </tr>
            );
          })}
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
  return { colony, rows: byTime(rows), summaries, wings };
}

export function HivePage({ id }: { id: string }) {
  const data = useLive(() => load(id), [id]);
  const chart = useAnswer(
    () =>
      data?.summaries.length
        ? call("entrance.app.recordings.days", { summaries: data.summaries })
        : undefined,
    [data],
  );
  useEffect(() => {
    if (data?.colony) chosenColony.value = data.colony.name;
  }, [data?.colony?.name]);
  if (!data?.colony) return data ? <p>This colony has been deleted.</p> : null;
  return (
    <>
      <div>
        <a class="back" href="#/entrance">
          ← Entrance
        </a>
        <h1>{data.colony.name}</h1>
      </div>
      {chart && (
        <section class="card report">
          <Figures html={chart} />
        </section>
      )}
      <RecordingTable
        rows={data.rows}
        label={({ id, source }) => [
          source.started ? dated(source.started) : source.file,
          `#/entrance/recording/${id}`,
          source.started ? source.file : "No date",
        ]}
      />
      <div class="row">
        <Intake />
        {data.wings > 0 && (
          <a class="button quiet" href={`#/colony/${id}`}>
            Its wings
          </a>
        )}
      </div>
    </>
  );
}
