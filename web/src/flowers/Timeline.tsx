import type { Reviewing, View } from "./reviewing";

const WIDTH = 1000;

/** A lane for each flower, along the recording's frames. */
export function Timeline({
  state,
  view,
  frames,
}: {
  state: Reviewing;
  view: View;
  frames: number;
}) {
  const at = (frame: number) => (WIDTH * frame) / frames;
  function pressed(event: MouseEvent, flower: string) {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    const frame = Math.min(frames - 1, Math.floor(((event.clientX - left) / width) * frames));
    const reach = (6 * frames) / width;
    const near = view.visits.find(
      (v) => v.flower === flower && v.first - reach <= frame && frame <= v.last + reach,
    );
    if (near) state.choose(near, Math.min(Math.max(frame, near.first), near.last));
    else state.frame.value = frame;
  }
  return (
    <div class="timeline">
      {view.flowers.map((flower) => (
        <>
          <span>{flower}</span>
          {/* biome-ignore lint/a11y/useKeyWithClickEvents: the slider and the list do the same */}
          <svg
            role="img"
            aria-label={`Visits to ${flower} over time`}
            viewBox={`0 0 ${WIDTH} 10`}
            preserveAspectRatio="none"
            onClick={(event) => pressed(event, flower)}
          >
            {view.unobserved.map(([first, stop]) => (
              <rect
                key={`${first} ${stop}`}
                class="unobserved"
                x={at(first)}
                y={8}
                height={2}
                width={Math.max(3, at(stop - first))}
              />
            ))}
            {view.visits
              .filter((visit) => visit.flower === flower)
              .map(({ key, first, last, status }) => (
                <rect
                  key={key}
                  data-status={status}
                  class={key === state.key.value ? "chosen" : undefined}
                  x={at(first)}
                  y={1}
                  height={6.5}
                  width={Math.max(2, at(last - first + 1))}
                />
              ))}
            <path class="cursor" d={`M${at(state.frame.value + 0.5)} 0v10`} />
          </svg>
        </>
      ))}
      <label for="flower-frame">Frame {state.frame.value}</label>
      <input
        id="flower-frame"
        type="range"
        max={frames - 1}
        value={state.frame.value}
        onInput={(event) => {
          state.frame.value = event.currentTarget.valueAsNumber;
        }}
        // The review's keys do not reach through a field that has the focus.
        onPointerUp={(event) => event.currentTarget.blur()}
      />
      <span />
      <div class="row spread soft">
        {view.ticks.map((tick, i) => (
          <span key={i}>{tick}</span>
        ))}
      </div>
      {!!view.unobserved.length && <p class="soft">A thin mark under a lane is unobserved time.</p>}
    </div>
  );
}
