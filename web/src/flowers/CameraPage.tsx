import { call } from "../runtime/engine";
import { History } from "../shell/history";
import { useAnswer, useLive } from "../shell/hooks";
import { db } from "../shell/store/db";
import type { CameraRow } from "../shell/store/flowers";
import { FlowerDownloads } from "./FlowerDownloads";
import { Hours } from "./Hours";
import { Outlines } from "./Outlines";
import { asked, checked, freeName, study } from "./records";
import { Days } from "./StudyPage";
import { Times } from "./Times";

export function CameraPage({ id }: { id: string }) {
  const own = useLive(
    async () => (await study()).find((one) => one.camera.id === id) ?? null,
    [id],
  );
  const hours = useAnswer(async () => {
    const runs = await Promise.all(own?.runs.map((run) => asked(run, own.camera)) ?? []);
    return call("flowers.app.review.hours", { runs });
  }, [own]);
  if (!own) return own === null ? <p>This camera is no longer stored.</p> : null;
  const { camera, runs } = own;
  const change = (label: string, edit: (row: CameraRow) => Promise<Partial<CameraRow>>) =>
    History.of(id).change(label, db.flowerCameras, id, edit);
  return (
    <>
      <a class="back" href="#/flowers">
        ← All cameras
      </a>
      <h1>{camera.name}</h1>
      <Outlines camera={camera} run={runs[0]} />
      <label class="row">
        Name of the camera
        <input
          key={camera.name}
          defaultValue={camera.name}
          onChange={({ currentTarget: { value } }) =>
            change("camera renamed", () => freeName(value.trim()))
          }
        />
      </label>
      <label class="row">
        A bee that shows again on its flower within this many seconds is on the same visit:
        <input
          type="number"
          min="0"
          step="any"
          class="short"
          value={camera.hidden}
          onChange={({ currentTarget: { value } }) =>
            change("hiding time changed", (row) => checked(row, { hidden: Number(value) }))
          }
        />
      </label>
      {runs.some((run) => !run.stamped) && <Times camera={camera} />}
      <section class="card stack" aria-label="Recordings">
        <h2>Recordings</h2>
        <Days runs={runs} />
      </section>
      {!!hours?.length && <Hours hours={hours} />}
      <FlowerDownloads of={[own]} />
    </>
  );
}
