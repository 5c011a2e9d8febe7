/** For footage with no times of its own: one recording's, or those that a camera's have by default. */
import { InputError } from "../runtime/errors";
import { History } from "../shell/history";
import { db } from "../shell/store/db";
import type { CameraRow, RunRow } from "../shell/store/flowers";
import { checked, timeOfDay } from "./records";

export function Times({ camera, run }: { camera: CameraRow; run?: RunRow }) {
  const { id, interval, start } = run ?? { ...camera, start: timeOfDay(camera.start) };
  function save(form: HTMLFormElement) {
    const given = new FormData(form);
    const times = {
      interval: given.get("interval") ? Number(given.get("interval")) : null,
      start: String(given.get("start")).trim() || null,
    };
    History.of(id).change(
      "times changed",
      db.table(run ? "flowerRuns" : "flowerCameras"),
      id,
      () => {
        if (!run && times.start !== timeOfDay(times.start))
          throw new InputError(
            "give a time of day, like 11:00. A date is set on its recording's page",
          );
        return checked(camera, times);
      },
    );
  }
  return (
    <form
      key={`${interval} ${start}`}
      class="card stack"
      aria-label="Times"
      onSubmit={(event) => {
        event.preventDefault();
        save(event.currentTarget);
      }}
    >
      <p>
        {run
          ? "This footage does not say when its frames were taken. What you give here holds for this recording alone."
          : "These hold for the camera's recordings that have no times of their own. The start needs a recording that is named by its date."}
      </p>
      <div class="fields">
        <label>
          Seconds between frames
          <input
            name="interval"
            type="number"
            step="any"
            placeholder={String(camera.interval ?? "")}
            defaultValue={String(interval ?? "")}
          />
        </label>
        <label>
          {run ? "Start of this recording" : "Start of each day"}
          <input
            name="start"
            placeholder={run ? "2025-05-01 11:00" : "11:00"}
            defaultValue={start ?? ""}
          />
        </label>
      </div>
      <div class="row">
        <button type="submit">Save times</button>
      </div>
    </form>
  );
}
