/** The frame at the cursor, with the chosen visit's place, or the mark for a bee to add. */
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { runJob } from "../runtime/engine";
import { Handles } from "../shell/Handles";
import { useAnswer } from "../shell/hooks";
import { PartImage } from "../shell/PartImage";
import { Stage } from "../shell/Stage";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import type { Point } from "../shell/store/schema";
import type { Reviewing } from "./reviewing";
import { footage } from "./watching";

interface Props {
  state: Reviewing;
  run: RunRow;
  camera: CameraRow;
  length: number;
  mark: Point;
  onMark(at: Point): void;
}

export function Viewer({ state, run, camera, length, mark, onMark }: Props) {
  const [own, index, adding] = [footage.value.get(run.id), state.frame.value, state.adding.value];
  const [jpeg, problem] =
    useAnswer(() => {
      const given = { run: run.id, folder: own?.folder ?? "", index };
      return own && runJob("flowers.app.scanning.frame", { given, files: own.files });
    }, [own, index]) ?? [];
  const url = useMemo(
    () => jpeg && URL.createObjectURL(new Blob([jpeg], { type: "image/jpeg" })),
    [jpeg],
  );
  useEffect(() => () => void (url && URL.revokeObjectURL(url)), [url]);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.querySelector<SVGElement>(".handle")?.focus(), [adding]);
  const { visit } = state;
  const { size } = run;
  return (
    <div ref={box} class={`viewer ${adding ? "adding" : ""}`}>
      <Stage
        size={size}
        label={own ? `Frame ${index}` : "The scene"}
        follow={visit && [visit.x, visit.y]}
        onTap={(at) => adding && state.edit("add", { at })}
      >
        {(unit) => (
          <>
            {!own && <PartImage owner={run.id} name="backdrop" size={size} />}
            {url && (
              <image href={url} width={size[0]} height={size[1]} preserveAspectRatio="none" />
            )}
            {camera.flowers.map(({ name, outline }) => (
              <polygon key={name} class="target" points={outline.join(" ")} />
            ))}
            {visit && <circle class="place" cx={visit.x} cy={visit.y} r={1.3 * length} />}
            {adding && (
              <Handles
                {...{ unit, size }}
                points={[mark]}
                label={() => "The bee"}
                onChange={([at]) => onMark(at)}
              >
                {() => null}
              </Handles>
            )}
          </>
        )}
      </Stage>
      {problem && <p class="banner">This frame cannot be shown: {problem}.</p>}
    </div>
  );
}
