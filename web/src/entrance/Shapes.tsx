/** The ramp, the entrance, zones and bees as SVG, in the picture's pixels. `unit` is a screen pixel. */
import type { Size } from "../runtime/views";
import type { BeeRow } from "../shell/store/entrance";
import type { Point } from "../shell/store/schema";

/** A shape to start from, given as shares of the picture. */
export const placed = ([width, height]: Size, ...shares: Point[]): Point[] =>
  shares.map(([x, y]) => [x * width, y * height]);

export const boxIn = (size: Size, left: number, top: number, right: number, bottom: number) =>
  placed(size, [left, top], [right, top], [right, bottom], [left, bottom]);

export const newRamp = (size: Size) => boxIn(size, 0.15, 0.3, 0.85, 0.75);

/** The next side becomes the hive's. */
export const turned = ([first, ...rest]: Point[]) => [...rest, first];

function arrow([x, y]: Point, [toX, toY]: Point): string {
  const [dx, dy] = [toX - x, toY - y];
  const barb = (side: number) => `${toX - 0.25 * dx + side * dy} ${toY - 0.25 * dy - side * dx}`;
  return `M${x} ${y}L${toX} ${toY}M${barb(0.14)}L${toX} ${toY}L${barb(-0.14)}`;
}

/** With a dark edge, which keeps it visible on a white board. */
function Line({ d, class: kind = "" }: { d: string; class?: string }) {
  return (
    <>
      <path class={`edge ${kind}`} d={d} />
      <path class={`line ${kind}`} d={d} />
    </>
  );
}

function Name({ at, unit, children }: { at: Point; unit: number; children: string }) {
  return <text transform={`translate(${at}) scale(${unit})`}>{children}</text>;
}

const middle = (points: Point[]) =>
  [0, 1].map(
    (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length,
  ) as Point;

interface Outlined {
  kind: "ramp" | "entrance" | "zone";
  name: string;
  points: Point[];
  unit: number;
}

export function Outline({ kind, name, points, unit }: Outlined) {
  const [[x, y], [toX, toY]] = points;
  const [centre, scale] = [middle(points), (36 * unit) / (Math.hypot(toX - x, toY - y) || 1)];
  const inward: Point = [centre[0] - (toY - y) * scale, centre[1] + (toX - x) * scale];
  return (
    <g class={`shape ${kind}`}>
      {/* A ramp lies under the bees, so only its edge takes presses. */}
      <path class={kind === "ramp" ? "grip" : "grip area"} d={`M${points.join("L")}Z`} />
      <Line d={`M${points.join("L")}Z`} />
      {kind === "ramp" && <Line class="bold" d={`M${points.slice(0, 2).join("L")}`} />}
      {points.length === 2 && <Line d={arrow(centre, inward)} />}
      <Name
        at={kind === "ramp" ? middle(points.slice(2)) : points.length === 2 ? inward : centre}
        unit={unit}
      >
        {points.length === 2 ? `${name}: in` : name}
      </Name>
    </g>
  );
}

export const endsOf = (bee: BeeRow) =>
  [bee.slice(5, 7), bee.slice(7, 9)] as [head: Point, stinger: Point];

export function Arrow({ ends: [head, stinger], pollen }: { ends: Point[]; pollen?: boolean }) {
  return (
    <g class={pollen ? "shape pollen" : "shape"}>
      <path class="grip" d={arrow(stinger, head)} />
      <Line d={arrow(stinger, head)} />
    </g>
  );
}
