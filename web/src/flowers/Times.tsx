/** For footage with no times of its own. */
import { call } from "../runtime/engine";
import { complain } from "../shell/notices";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import { changeCamera, changeRun } from "./records";

export function Times({ camera, run }: { camera: CameraRow; run?: RunRow }) {
  const own = run && (!run.first || run.start) ? run : undefined;
  async function save(form: HTMLFormElement) {
    const given = new FormData(form);
    const interval = given.get("interval") ? Number(given.get("interval")) : null;
    const start = String(given.get("start")).trim() || null;
    await call("flowers.app.scanning.checked_camera", { camera: { ...camera, interval, start } });
    await changeCamera(camera, own ? { interval } : { interval, start });
    if (own) await changeRun(own.id, { start });
  }
  return (
    <form
      class="card stack"
      aria-label="Times"
      onSubmit={(event) => {
        event.preventDefault();
        save(event.currentTarget).catch(complain);
      }}
    >
      <p>
        This footage does not say when its frames were taken. The interval holds for all of{" "}
        {camera.name}'s recordings. So does the start's time of day, for those named by their date.
      </p>
      <div class="fields">
        <label>
          Seconds between frames
          <input
            name="interval"
            type="number"
            step="any"
            defaultValue={String(camera.interval ?? "")}
          />
        </label>
        <label>
          {own ? "Start of this recording" : "Start of the first recording"}
          <input
            name="start"
            placeholder="2025-05-01 11:00"
            defaultValue={(own ?? camera).start ?? ""}
          />
        </label>
      </div>
      <div class="row">
        <button type="submit">Save times</button>
      </div>
    </form>
  );
}
