import { toImage } from "../shell/affine";
import type { Image, WingRow } from "../shell/store/schema";
import { signOf, stateOf } from "./WingCard";

/** A wing's outline and number on its sheet's preview. `size` is the text's height there. */
export function SheetMark({
  wing: { outline, record },
  preview,
  size,
  faded,
}: {
  wing: WingRow;
  preview: Image;
  size: number;
  faded?: boolean;
}) {
  if (!outline) return null;
  const points = outline.map(toImage(preview.toPicture));
  const [x, y] = [0, 1].map(
    (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length,
  );
  return (
    <g class={`mark ${faded ? "elsewhere" : stateOf(record)}`}>
      <polygon points={points.join(" ")} />
      <text x={x} y={y} font-size={size}>
        {record.number}
        {!faded && signOf(record) !== "✓" && signOf(record)}
      </text>
    </g>
  );
}
