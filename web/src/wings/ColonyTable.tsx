/** All colonies side by side, best first. */
import { useState } from "preact/hooks";
import { call } from "../runtime/engine";
import { useAnswer, useLive } from "../shell/hooks";
import { byName } from "../shell/store/colonies";
import { db } from "../shell/store/db";
import type { ColonyRow, Settings } from "../shell/store/schema";
import { measuring } from "./measuring";
import { StandardPicker } from "./StandardPicker";
import { type Summary, summaryOf } from "./summaries";
import { WingDownloads } from "./WingDownloads";

const COLUMNS = [
  ["cubital_index", "Cubital index", 2],
  ["hantel_index", "Hantel index", 3],
  ["discoidal_shift", "Discoidal shift (°)", 1],
] as const;
type Index = (typeof COLUMNS)[number][0];

function Mean({ spread, decimals }: { spread?: Summary["spreads"][string]; decimals: number }) {
  const [mean, low, high] = [spread?.mean, spread?.low, spread?.high].map((value) =>
    value?.toFixed(decimals).replace("-", "−"),
  );
  return (
    <td>
      {mean ?? "–"}
      {low && (
        <small>
          {low} to {high}
        </small>
      )}
    </td>
  );
}

async function ranked(colonies: ColonyRow[], { standard, edited }: Settings) {
  const all = await Promise.all(colonies.map((colony) => summaryOf(colony.id, edited)));
  const [rows, summaries] = [colonies.filter((_, i) => all[i]), all.filter((summary) => !!summary)];
  const ranking = await call("wings.app.calls.rank", { summaries, standard });
  const lines = ranking.places.map((place) => ({
    ...place,
    colony: rows[place.index],
    summary: summaries[place.index],
  }));
  return { standard: ranking.standard, lines };
}

interface Line {
  colony: ColonyRow;
  summary?: Summary;
  rank?: number | null;
  share?: number | null;
}

function Row({ colony, summary, rank, share }: Line) {
  const details = [
    colony.caste !== "worker" && `${colony.caste}s, unvalidated`,
    colony.apiary,
    colony.queen,
    colony.date,
  ];
  return (
    <tr>
      <td class="rank">{rank ?? "–"}</td>
      <th scope="row">
        <a href={`#/colony/${colony.id}`}>{colony.name || "Unnamed"}</a>
        <small>{details.filter(Boolean).join(" · ")}</small>
      </th>
      <td>
        {typeof share === "number" ? (
          <>
            {Math.round(100 * share)}%
            <span class="share" style={{ "--share": share }} />
          </>
        ) : (
          "–"
        )}
      </td>
      <td>
        {summary && `${summary.used} of ${summary.total}`}
        {!!summary?.waiting && <small>{summary.waiting} to review</small>}
      </td>
      {COLUMNS.map(([index, , decimals]) => (
        <Mean key={index} spread={summary?.spreads[index]} decimals={decimals} />
      ))}
      <td>{summary?.between_c_and_m ? "C to M" : summary?.lineage || "–"}</td>
    </tr>
  );
}

export function ColonyTable({ colonies, settings }: { colonies: ColonyRow[]; settings: Settings }) {
  const [apiary, setApiary] = useState("");
  const [order, setOrder] = useState<Index | null>(null);
  const apiaries = [...new Set(colonies.map((colony) => colony.apiary))]
    .filter(Boolean)
    .sort(byName);
  const shown = colonies
    .filter((colony) => !apiary || colony.apiary === apiary)
    .sort((a, b) => byName(a.name, b.name));
  const stamps = useLive(
    async () => (await db.summaries.toArray()).map((row) => row.stamp).join(),
    [],
  );
  // Every wing that a batch saves would have its colony worked out anew.
  const changes = measuring.value ? null : stamps;
  const result = useAnswer(() => ranked(shown, settings), [colonies, settings, apiary, changes]);
  const mean = (line: Line) => (order && line.summary?.spreads[order].mean) ?? 1e9;
  const lines: Line[] = (result?.lines ?? shown.map((colony) => ({ colony }))).toSorted(
    (a, b) => mean(a) - mean(b),
  );
  return (
    <section aria-labelledby="colonies">
      <div class="row spread">
        <h2 id="colonies">Your colonies</h2>
        <div class="row">
          {apiaries.length > 0 && (
            <label class="inline">
              Apiary
              <select value={apiary} onChange={(event) => setApiary(event.currentTarget.value)}>
                <option value="">All</option>
                {apiaries.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
          )}
          <StandardPicker settings={settings} />
        </div>
      </div>
      <div class="card scrolls">
        <table class="colonies">
          <thead>
            <tr>
              <th scope="col" class="rank">
                Rank
              </th>
              <th scope="col">Colony</th>
              <th scope="col">Within {result?.standard} limits</th>
              <th scope="col">Wings used</th>
              {COLUMNS.map(([index, name]) => (
                <th key={index} scope="col" aria-sort={order === index ? "ascending" : undefined}>
                  <button
                    type="button"
                    class="quiet"
                    onClick={() => setOrder(order === index ? null : index)}
                  >
                    {name} {order === index && "↑"}
                  </button>
                </th>
              ))}
              <th scope="col">Lineage</th>
            </tr>
          </thead>
          <tbody>
            {lines.map((line) => (
              <Row key={line.colony.id} {...line} />
            ))}
          </tbody>
        </table>
      </div>
      <p class="soft">
        Under each mean is its 95% confidence interval. Of two colonies with the same share, the one
        with more wings ranks higher.
      </p>
      <WingDownloads colonies={shown} />
    </section>
  );
}
