import { counted } from "../shell/files";
import type { View } from "./reviewing";

type Hour = View["hours"][number];

const nameOf = ({ hour, recording }: Hour) =>
  recording ? `${recording}${hour && `, hour ${hour}`}` : hour.replace("T", " ");

/** A row for each hour, and a column for each flower. */
export function Hours({ hours }: { hours: Hour[] }) {
  const flowers = [...new Set(hours.map((hour) => hour.flower))];
  const rows = new Map<string, Hour[]>();
  for (const hour of hours) rows.set(nameOf(hour), [...(rows.get(nameOf(hour)) ?? []), hour]);
  const most = hours.reduce((high, hour) => Math.max(high, hour.visits ?? 0), 1);
  const total = (flower: string) =>
    hours.reduce((sum, hour) => sum + (hour.flower === flower ? (hour.visits ?? 0) : 0), 0);
  return (
    <section aria-label="Visits by flower and hour">
      <h2>Visits by flower and hour</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <div class="card scrolls" tabIndex={0}>
        <table class="hours">
          <thead>
            <tr>
              <th scope="col">Hour</th>
              <th scope="col">Observed</th>
              {flowers.map((flower) => (
                <th key={flower} scope="col">
                  {flower}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...rows].map(([name, cells]) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>
                  {cells[0].minutes === null
                    ? counted(cells[0].frames, "frame")
                    : `${cells[0].minutes.toFixed(1)} min`}
                </td>
                {cells.map(({ flower, visits, unsure }) => (
                  <td
                    key={flower}
                    class="bar"
                    style={{ "--share": `${(100 * (visits ?? 0)) / most}%` }}
                  >
                    {visits ?? <span class="soft">not observed</span>}
                    {!!unsure && <span class="soft"> + {unsure} unsure</span>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr>
              <th scope="row" colSpan={2}>
                All
              </th>
              {flowers.map((flower) => (
                <td key={flower}>{total(flower)}</td>
              ))}
            </tr>
          </tfoot>
        </table>
      </div>
    </section>
  );
}
