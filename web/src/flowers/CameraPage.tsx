import { call } from "../runtime/engine";
import { useAnswer, useLive } from "../shell/hooks";
import { complain } from "../shell/notices";
import { Downloads } from "./Downloads";
import { Hours } from "./Hours";
import { Outlines } from "./Outlines";
import { asked, changeCamera, study } from "./records";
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
  return (
    <>
      <a class="back" href="#/flowers">
        ← All cameras
      </a>
      <h1>{camera.name}</h1>
      <Outlines camera={camera} run={runs[0]} />
      <label class="row">
        A bee that shows again on its flower within this many seconds is on the same visit:
        <input
          type="number"
          min="0"
          step="any"
          class="short"
          value={camera.hidden}
          onChange={({ currentTarget: { value } }) =>
            changeCamera(camera, { hidden: Number(value) }).catch(complain)
          }
        />
      </label>
      {runs.some((run) => !run.stamped) && <Times camera={camera} />}
      <section class="card stack" aria-label="Recordings">
        <h2>Recordings</h2>
        <Days runs={runs} />
      </section>
      {!!hours?.length && <Hours hours={hours} />}
      <Downloads cameras={[own]} />
    </>
  );
}
