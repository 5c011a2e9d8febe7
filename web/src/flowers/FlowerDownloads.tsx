import { call } from "../runtime/engine";
import { Downloads } from "../shell/Downloads";
import { useAnswer } from "../shell/hooks";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import { getPart } from "../shell/store/parts";
import { asked } from "./records";

export function FlowerDownloads({ of }: { of: { camera: CameraRow; runs: RunRow[] }[] }) {
  const all = of.flatMap(({ camera, runs }) => runs.map((run) => [run, camera] as const));
  const outputs = useAnswer(
    () => call("flowers.app.scanning.outputs", { runs: all.length }),
    [all.length],
  );
  async function make(name: string) {
    const runs = await Promise.all(all.map((pair) => asked(...pair)));
    const [cameras, backdrop] = [
      of.map((one) => one.camera),
      await getPart(all[0]?.[0].id ?? "", "backdrop"),
    ];
    return new Blob([await call("flowers.app.scanning.write", { name, runs, cameras, backdrop })]);
  }
  return <Downloads {...{ outputs, make }} />;
}
