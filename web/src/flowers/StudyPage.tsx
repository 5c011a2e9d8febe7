import { BackupReminder } from "../shell/backups";
import { picked } from "../shell/drop";
import { counted, FileButton } from "../shell/files";
import { useLive } from "../shell/hooks";
import type { RunRow } from "../shell/store/flowers";
import { FlowerDownloads } from "./FlowerDownloads";
import { study } from "./records";
import { take } from "./watching";

export function FootageButtons({ primary = false }) {
  const onFiles = (files: File[]) => take(picked(files));
  return (
    <>
      <FileButton class={primary ? "primary" : ""} kind="folder" onFiles={onFiles}>
        Choose a folder
      </FileButton>
      <FileButton kind="many" onFiles={onFiles}>
        Choose files
      </FileButton>
    </>
  );
}

export function Days({ runs }: { runs: RunRow[] }) {
  const days = [...new Set(runs.map((run) => run.day))];
  return (
    <dl class="days">
      {days.map((day) => (
        <div key={day}>
          <dt>{day || "Day not known"}</dt>
          {runs
            .filter((run) => run.day === day)
            .map(({ id, name, frames, done, review }) => (
              <dd key={id}>
                <a href={`#/flowers/run/${id}`}>{name}</a>{" "}
                <span class="soft">
                  {done < frames && `Not finished: ${done} of `}
                  {counted(frames, "frame")}
                  {!!review.decided.length && `, ${counted(review.decided.length, "decision")}`}
                </span>
              </dd>
            ))}
        </div>
      ))}
    </dl>
  );
}

export function StudyPage() {
  const cameras = useLive(study, []);
  return (
    <>
      <section class="card stack">
        <h1>Find bees' visits to flowers</h1>
        <p>
          Drop in time-lapse footage from a fixed camera: a folder of pictures, an MP4 or AVI video,
          or a whole study with a folder for each camera. You get each visit's flower, arrival and
          duration. Nothing leaves this device.
        </p>
        <div class="row">
          <FootageButtons primary />
        </div>
        <p class="soft">
          A frame every 1 or 2 seconds is best, with bees at least 20 pixels long. The command
          line's results open here too, from its folder <code>review</code>.
        </p>
      </section>
      {cameras?.map(({ camera, runs }) => (
        <section key={camera.id} class="card stack" aria-label={camera.name}>
          <div class="row spread">
            <h2>{camera.name}</h2>
            <a class="button" href={`#/flowers/camera/${camera.id}`}>
              {camera.flowers.length ? counted(camera.flowers.length, "flower") : "Outline flowers"}
            </a>
          </div>
          <Days runs={runs} />
        </section>
      ))}
      {!!cameras?.length && (
        <>
          <FlowerDownloads of={cameras} />
          <BackupReminder />
        </>
      )}
    </>
  );
}
