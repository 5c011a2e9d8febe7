/** A wing's crop with landmarks to drag by finger, mouse or arrow keys. All places are crop pixels. */
import { useRef } from "preact/hooks";
import { ARROWS, REACH, SLOP } from "../shell/Handles";
import { PartImage } from "../shell/PartImage";
import { pointerAt, Stage } from "../shell/Stage";
import type { Image, Point } from "../shell/store/schema";

const MAGNIFIED = 56;

interface Props {
  id: string;
  crop: Image;
  points: (Point | null)[];
  doubtful: boolean[];
  selected: number;
  onSelect(index: number): void;
  /** Called all along a move, and with `done` at its end. */
  onMove(index: number, to: Point, done: boolean): void;
}

function around(points: (Point | null)[], { size: [width, height] }: Image) {
  const across = points.flatMap((point) => (point ? [point[0]] : []));
  const [left, right] = [Math.max(0, Math.min(...across)), Math.min(width, Math.max(...across))];
  const zoom = Math.max(1, width / (right - left + 0.08 * width));
  return right > left ? { x: (left + right) / 2, y: height / 2, zoom } : undefined;
}

export function LandmarkEditor({ id, crop, points, doubtful, selected, onSelect, onMove }: Props) {
  const grip = useRef<{ index: number; from: Point; start: Point; to?: Point } | null>(null);
  const at = (event: PointerEvent) =>
    pointerAt((event.currentTarget as SVGElement).ownerSVGElement as SVGSVGElement, event);

  function press(event: PointerEvent) {
    const start = at(event);
    // Landmarks 1 and 2 are closer than a finger is wide, so the nearest is taken, not the topmost.
    const gaps = points.map((point) =>
      point ? Math.hypot(point[0] - start[0], point[1] - start[1]) : Infinity,
    );
    const index = gaps.indexOf(Math.min(...gaps));
    const group = event.currentTarget as SVGGElement;
    event.stopPropagation();
    group.setPointerCapture(event.pointerId);
    group.querySelector<SVGElement>(`[data-index="${index}"]`)?.focus({ preventScroll: true });
    grip.current = { index, from: points[index] as Point, start };
  }

  function drag(event: PointerEvent, unit: number) {
    const held = grip.current;
    if (!held) return;
    const [x, y] = at(event);
    const [dx, dy] = [x - held.start[0], y - held.start[1]];
    if (!held.to && Math.hypot(dx, dy) < SLOP * unit) return;
    held.to = [held.from[0] + dx, held.from[1] + dy];
    onMove(held.index, held.to, false);
  }

  function release() {
    if (grip.current?.to) onMove(grip.current.index, grip.current.to, true);
    grip.current = null;
  }

  function key(event: KeyboardEvent, index: number, [x, y]: Point) {
    const [arrow, step] = [ARROWS[event.key], event.shiftKey ? 5 : 0.5];
    if (!arrow) return;
    event.preventDefault();
    onMove(index, [x + step * arrow[0], y + step * arrow[1]], true);
  }

  const marks = (unit: number) =>
    points.map(
      (point, index) =>
        point && (
          // biome-ignore lint/a11y/useSemanticElements: SVG has no buttons
          <g
            key={index}
            role="button"
            tabindex={0}
            data-index={index}
            aria-label={`Landmark ${index + 1}${doubtful[index] ? ", doubtful" : ""}. Arrow keys move it.`}
            class={`landmark ${doubtful[index] ? "doubtful" : ""} ${index === selected ? "selected" : ""}`}
            transform={`translate(${point}) scale(${unit})`}
            onFocus={() => onSelect(index)}
            onKeyDown={(event) => key(event, index, point)}
          >
            <circle class="reach" r={REACH} />
            <circle class="ring" r={index === selected ? 10 : 6} />
            <circle class="centre" r={1.5} />
            <text x={index === 0 ? -16 : 12} y={index === 1 ? 20 : -9}>
              {index + 1}
              {doubtful[index] && "?"}
            </text>
          </g>
        ),
    );

  return (
    <Stage
      size={crop.size}
      label="The wing and its landmarks"
      closeUp={around(points, crop)}
      follow={points[selected] ?? undefined}
    >
      {(unit) => (
        <>
          <PartImage owner={id} size={crop.size} />
          {/* biome-ignore lint/a11y/noStaticElementInteractions: each landmark in it takes the keyboard */}
          <g
            onPointerDown={press}
            onMouseDown={(event) => event.preventDefault()}
            onPointerMove={(event) => drag(event, unit)}
            onPointerUp={release}
            onPointerCancel={release}
          >
            {marks(unit)}
          </g>
        </>
      )}
    </Stage>
  );
}

export function Magnifier({ id, crop, point }: { id: string; crop: Image; point: Point }) {
  const [x, y] = point;
  return (
    <svg
      class="magnifier"
      viewBox={`${x - MAGNIFIED / 2} ${y - MAGNIFIED / 2} ${MAGNIFIED} ${MAGNIFIED}`}
    >
      <title>The selected landmark, magnified</title>
      <PartImage owner={id} size={crop.size} />
      <path d={`M${x - 8} ${y}h6m4 0h6M${x} ${y - 8}v6m0 4v6M${x} ${y}h0`} />
    </svg>
  );
}
