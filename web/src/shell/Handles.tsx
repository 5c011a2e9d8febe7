/** Inside a `Stage`: points to drag by finger, mouse or arrow keys, one by one or all together. */
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Size } from "../runtime/views";
import { pointerAt } from "./Stage";
import type { Point } from "./store/schema";

export const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** In screen pixels: how near a press must be to take hold of a point, and how far it must go to move it. */
export const [REACH, SLOP] = [22, 2];

interface Props {
  points: Point[];
  /** What each point is called, such as "Ramp, corner 1". */
  label(index: number): string;
  /** The stage's, and the picture's size, which no point is moved out of. */
  unit: number;
  size: Size;
  class?: string;
  /** At the end of a move. */
  onChange(points: Point[]): unknown;
  /** Draws the shape. Dragging it moves all points. */
  children(points: Point[]): ComponentChildren;
}

export function Handles({
  points,
  label,
  unit,
  size,
  onChange,
  children,
  class: kind = "",
}: Props) {
  // Shown until the changed points come back from the store.
  const [draft, setDraft] = useState<{ of: string; points: Point[] }>();
  const grip = useRef<{ index: number; from: Point[]; start: Point; to?: Point[] }>(undefined);
  const given = String(points);
  if (draft && draft.of !== given && !grip.current) setDraft(undefined);
  const shown = draft && (draft.of === given || grip.current) ? draft.points : points;
  const at = (event: PointerEvent) =>
    pointerAt((event.currentTarget as SVGElement).ownerSVGElement as SVGSVGElement, event);

  /** An index of -1 moves them all. */
  function moved(from: Point[], index: number, shift: Point): Point[] {
    const moving = index < 0 ? from : [from[index]];
    const [dx, dy] = shift.map((step, axis) => {
      const places = moving.map((point) => point[axis]);
      const [low, high] = [Math.min(...places), Math.max(...places)];
      // Some of a shape must stay in the picture, or it could not be taken hold of again.
      return Math.min(Math.max(step, Math.min(0, -high)), Math.max(0, size[axis] - 1 - low));
    });
    const to = from.map(
      ([x, y], i): Point => (index < 0 || i === index ? [x + dx, y + dy] : [x, y]),
    );
    setDraft({ of: given, points: to });
    return to;
  }

  function press(event: PointerEvent) {
    const [start, group] = [at(event), event.currentTarget as SVGGElement];
    // Points may be closer than a finger is wide, so the nearest is taken, not the topmost.
    const gaps = shown.map(([x, y]) => Math.hypot(x - start[0], y - start[1]));
    const index = Math.min(...gaps) <= REACH * unit ? gaps.indexOf(Math.min(...gaps)) : -1;
    event.stopPropagation();
    group.setPointerCapture(event.pointerId);
    group.querySelectorAll<SVGElement>(".handle")[index]?.focus({ preventScroll: true });
    grip.current = { index, from: shown, start };
  }

  function drag(event: PointerEvent) {
    const held = grip.current;
    if (!held) return;
    const [x, y] = at(event);
    const shift: Point = [x - held.start[0], y - held.start[1]];
    if (held.to || Math.hypot(...shift) >= SLOP * unit)
      held.to = moved(held.from, held.index, shift);
  }

  function release() {
    if (grip.current?.to) onChange(grip.current.to);
    grip.current = undefined;
  }

  function key(event: KeyboardEvent, index: number) {
    const [arrow, step] = [ARROWS[event.key], (event.shiftKey ? 20 : 2) * unit];
    if (!arrow) return;
    event.preventDefault();
    onChange(moved(shown, index, [step * arrow[0], step * arrow[1]]));
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: each point in it takes the keyboard
    <g
      class={`handles ${kind}`}
      onPointerDown={press}
      onMouseDown={(event) => event.preventDefault()}
      onPointerMove={drag}
      onPointerUp={release}
      onPointerCancel={release}
    >
      {children(shown)}
      {shown.map((point, index) => (
        // biome-ignore lint/a11y/useSemanticElements: SVG has no buttons
        <g
          key={index}
          class="handle"
          role="button"
          tabindex={0}
          aria-label={`${label(index)}. Arrow keys move it.`}
          transform={`translate(${point}) scale(${unit})`}
          onKeyDown={(event) => key(event, index)}
        >
          <circle class="reach" r={REACH} />
          <circle class="knob" r={7} />
        </g>
      ))}
    </g>
  );
}
