/** Shapes as SVG, in the picture's pixels. `unit` is one screen pixel in those. */
import "./shapes.css";
import type { Point } from "./store/schema";
import { gap } from "./taps";

export interface Shape {
  kind: "entrance" | "ramp" | "line" | "area" | "flower";
  name: string;
  /** A ramp's first two are at the hive. A line's inside is to the right of its way. */
  points: Point[];
}

export function arrow([x, y]: Point, [toX, toY]: Point): string {
  const [dx, dy] = [toX - x, toY - y];
  const barb = (side: number) => `${toX - 0.25 * dx + side * dy} ${toY - 0.25 * dy - side * dx}`;
  return `M${x} ${y}L${toX} ${toY}M${barb(0.14)}L${toX} ${toY}L${barb(-0.14)}`;
}

/** With a dark edge, which keeps it visible on a white board. */
export function Stroke({ d, class: kind = "" }: { d: string; class?: string }) {
  return (
    <>
      <path class={`edge ${kind}`} d={d} />
      <path class={`pen ${kind}`} d={d} />
    </>
  );
}

export const middle = (points: Point[]) =>
  [0, 1].map(
    (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length,
  ) as Point;

export function Outline({ kind, name, points, unit }: Shape & { unit: number }) {
  const [[x, y], [toX, toY]] = points;
  const [centre, scale] = [middle(points), (36 * unit) / (gap(points[0], points[1]) || 1)];
  const inward: Point = [centre[0] - (toY - y) * scale, centre[1] + (toX - x) * scale];
  const at = kind === "ramp" ? middle(points.slice(2)) : kind === "line" ? inward : centre;
  const around = `M${points.join("L")}Z`;
  return (
    <g class={`shape ${kind}`}>
      {/* A ramp lies under all else, so only its edge takes presses. */}
      <path class={kind === "ramp" ? "grip" : "grip filled"} d={around} />
      <Stroke d={around} />
      {kind === "ramp" && <Stroke class="bold" d={`M${points.slice(0, 2).join("L")}`} />}
      {kind === "line" && <Stroke d={arrow(centre, inward)} />}
      <text transform={`translate(${at}) scale(${unit})`}>
        {kind === "line" ? `${name}: in` : name}
      </text>
    </g>
  );
}

/** The places that have been tapped so far, for something that is being drawn. */
export const Tapped = ({ points, unit }: { points: Point[]; unit: number }) =>
  points.map(([x, y], i) => <circle key={i} class="tapped" cx={x} cy={y} r={6 * unit} />);
