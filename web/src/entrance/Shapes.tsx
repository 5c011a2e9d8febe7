/** Bees as SVG, and the shapes that a user starts from, in the picture's pixels. */
import type { Size } from "../runtime/views";
import { arrow, type Shape, Stroke } from "../shell/Outline";
import type { BeeRow, Layout } from "../shell/store/entrance";
import type { Point } from "../shell/store/schema";

/** From shares of the picture. */
export const placed = ([width, height]: Size, ...shares: Point[]): Point[] =>
  shares.map(([x, y]) => [x * width, y * height]);

export function startsIn(size: Size) {
  const box = (left: number, top: number, right: number, bottom: number) => () =>
    placed(size, [left, top], [right, top], [right, bottom], [left, bottom]);
  return {
    entrance: box(0.2, 0.4, 0.8, 0.6),
    ramp: box(0.15, 0.3, 0.85, 0.75),
    line: () => placed(size, [0.1, 0.5], [0.9, 0.5]),
    area: box(0.35, 0.35, 0.65, 0.65),
  };
}

export function shapesOf({ entrance, ramp, zones = [] }: Partial<Layout>): Shape[] {
  const shapes = [
    entrance && { kind: "entrance", name: "Entrance", points: entrance },
    ramp && { kind: "ramp", name: "Ramp", points: ramp },
    ...zones.map((zone) => ({ kind: zone.points.length === 2 ? "line" : "area", ...zone })),
  ];
  return shapes.filter(Boolean) as Shape[];
}

export function layoutOf(shapes: Shape[]): Layout {
  const the = (kind: string) => shapes.find((shape) => shape.kind === kind)?.points ?? null;
  const zones = shapes.filter(({ kind }) => kind === "line" || kind === "area");
  return {
    entrance: the("entrance"),
    ramp: the("ramp"),
    zones: zones.map(({ name, points }) => ({ name, points })),
  };
}

export const endsOf = (bee: BeeRow) =>
  [bee.slice(5, 7), bee.slice(7, 9)] as [head: Point, stinger: Point];

export function Arrow({ ends: [head, stinger], pollen }: { ends: Point[]; pollen?: boolean }) {
  return (
    <g class={pollen ? "shape pollen" : "shape"}>
      <path class="grip" d={arrow(stinger, head)} />
      <Stroke d={arrow(stinger, head)} />
    </g>
  );
}
