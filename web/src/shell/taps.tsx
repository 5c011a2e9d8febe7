/** A double tap is one tap, even where the first has changed what lies under the finger. */
import type { ComponentChildren } from "preact";
import { REACH } from "./Handles";
import type { Point } from "./store/schema";

const DOUBLE_MS = 500;
let last = { time: -Infinity, at: [0, 0] };

export const gap = ([x, y]: number[], [toX, toY]: number[]) => Math.hypot(toX - x, toY - y);

/** Whether a tap is the second of two. `unit` is one screen pixel in the pixels of `at`. */
export function isRepeat(at: Point, unit = 1): boolean {
  const [before, time] = [last, performance.now()];
  last = { time, at };
  return time - before.time < DOUBLE_MS && gap(at, before.at) < REACH * unit;
}

/** A row of buttons that add or delete things. */
export function Tools({ children }: { children: ComponentChildren }) {
  const guard = (event: MouseEvent) =>
    event.detail && isRepeat([event.clientX, event.clientY]) && event.stopPropagation();
  return (
    <div class="row" onClickCapture={guard}>
      {children}
    </div>
  );
}

export const button = (name: string, act: () => unknown, disabled = false) => (
  <button key={name} type="button" disabled={disabled} onClick={act}>
    {name}
  </button>
);
