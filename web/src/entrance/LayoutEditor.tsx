/** Moving the entrance and the ramp, and drawing further lines and areas to count at. */
import { History } from "../shell/history";
import type { Shape } from "../shell/Outline";
import { PartImage } from "../shell/PartImage";
import { ShapeEditor } from "../shell/ShapeEditor";
import type { Layout, RecordingRow } from "../shell/store/entrance";
import { layoutOf, shapesOf, startsIn } from "./Shapes";
import { changeRecording } from "./store";
import type { Count } from "./types";

export function LayoutEditor({ row, count }: { row: RecordingRow; count?: Count }) {
  const { size } = row.source;
  const shown = ({ entrance, ramp, zones }: Layout) =>
    shapesOf({
      entrance: entrance ?? count?.layout.entrance,
      ramp: ramp ?? count?.layout.ramp,
      zones,
    });
  const save = (change: (stored: Shape[]) => Shape[]) =>
    changeRecording(row.id, (now) => {
      now.layout = layoutOf(change(shown(now.layout)));
    });
  const [[a, c, e], [b, d, f]] = count?.drift ?? [
    [1, 0, 0],
    [0, 1, 0],
  ];
  return (
    <ShapeEditor
      {...{ size, save }}
      label="The entrance, the ramp and the zones"
      history={History.of(row.id)}
      shapes={shown(row.layout)}
      starts={startsIn(size)}
      needed="entrance"
    >
      <g transform={`matrix(${[a, b, c, d, e, f]})`}>
        <PartImage owner={row.id} name="picture" size={size} />
      </g>
    </ShapeEditor>
  );
}
