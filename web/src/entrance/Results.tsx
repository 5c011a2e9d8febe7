/** A recording's count: the answer, the chart that seeks, and the numbers. */
import { useSignalEffect } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Count } from "./counting";
import type { Playhead } from "./Player";
import { clock } from "./times";

const ROWS_AT_ONCE = 120;
const COLUMNS = {
  entered: "In",
  left: "Out",
  pollen: "With pollen",
  present: "In view",
  still: "Standing",
} as const;

/** Charts come from the core, which escapes all that a user typed. */
export const Figures = ({ html }: { html: string }) => (
  <div class="charts" dangerouslySetInnerHTML={{ __html: html }} />
);

/** A count, with the range that the true number is likely in. */
export const Ranged = ({
  count,
  range,
}: {
  count: number | null;
  range?: (number | null)[] | null;
}) => (
  <>
    {count ?? "–"}
    {range && range[0] !== range[1] && <small>{range.join(" to ")}</small>}
  </>
);

export function TrafficChart({ html, playhead }: { html: string; playhead: Playhead }) {
  const chart = useRef<HTMLDivElement>(null);
  function mark() {
    const [now, bars] = [
      playhead.time.value,
      [...(chart.current?.querySelectorAll<SVGElement>("[data-time]") ?? [])],
    ];
    const current = bars.findLast((bar) => Number(bar.dataset.time) <= now + 0.05);
    for (const bar of bars) bar.classList.toggle("now", bar === current);
  }
  useSignalEffect(mark);
  useEffect(mark, [html]);

  function seek(event: Event) {
    const bar = (event.target as Element).closest<SVGElement>("[data-time]");
    if (!bar) return;
    event.preventDefault();
    playhead.seek(Number(bar.dataset.time));
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the bars in it are buttons
    <div
      ref={chart}
      class="report traffic"
      onClick={seek}
      onKeyDown={(event) => ["Enter", " "].includes(event.key) && seek(event)}
    >
      <Figures html={html} />
    </div>
  );
}

function Minutes({ minutes }: { minutes: Count["minutes"] }) {
  const [shown, setShown] = useState(0);
  const columns = (Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).filter((key) =>
    minutes.some((minute) => minute[key] !== null),
  );
  function cell(minute: Count["minutes"][number], key: keyof typeof COLUMNS) {
    if (key === "entered")
      return <Ranged count={minute[key]} range={[minute.in_low, minute.in_high]} />;
    if (key === "left")
      return <Ranged count={minute[key]} range={[minute.out_low, minute.out_high]} />;
    return minute[key]?.toFixed(["present", "still"].includes(key) ? 1 : 0) ?? "–";
  }
  return (
    <details onToggle={({ currentTarget }) => setShown(currentTarget.open ? ROWS_AT_ONCE : 0)}>
      <summary>Minute by minute</summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="table" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th>From</th>
              {columns.map((key) => (
                <th key={key}>{COLUMNS[key]}</th>
              ))}
              <th>Note</th>
            </tr>
          </thead>
          <tbody>
            {minutes.slice(0, shown).map((minute) => (
              <tr key={minute.start}>
                <th>{clock(minute.start)}</th>
                {columns.map((key) => (
                  <td key={key}>{cell(minute, key)}</td>
                ))}
                <td>
                  {minute.gap ||
                    (minute.surge && `surge ${minute.surge}`) ||
                    (minute.seconds < 59 ? `${Math.round(minute.seconds)} s observed` : "")}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {minutes.length > shown && (
        <button type="button" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          Show more
        </button>
      )}
    </details>
  );
}

export function Numbers({ count }: { count: Count }) {
  return (
    <section class="card report">
      <dl class="facts">
        {count.facts.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <Figures html={count.charts} />
      <Minutes minutes={count.minutes} />
    </section>
  );
}
