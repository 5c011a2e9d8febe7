import { useState } from "preact/hooks";
import { BackupButton, inWorker } from "../shell/backups";
import { counted, FileButton } from "../shell/files";
import { useAnswer } from "../shell/hooks";
import { complain, tell } from "../shell/notices";
import { wipe } from "../shell/store/db";

export function Backup() {
  const [busy, setBusy] = useState(false);
  const lasting = useAnswer(() => navigator.storage?.persisted?.(), []);

  async function restore([file]: File[]) {
    setBusy(true);
    await inWorker((backups) => backups.restore(file)).then(
      ({ colonies, recordings, stills, flowerRuns }) => {
        const others = (
          [
            [recordings, "recording"],
            [stills, "entrance picture"],
            [flowerRuns, "flower run"],
          ] as const
        )
          .filter(([rows]) => rows)
          .map(([rows, noun]) => counted(rows, noun));
        tell(`Restored ${[counted(colonies, "colony", "colonies"), ...others].join(", ")}.`);
      },
      (error) => complain(error, file.name),
    );
    setBusy(false);
  }

  async function deleteAll() {
    if (
      !confirm(
        "Delete all colonies, wings, recordings, flower visits and settings on this device for good?",
      )
    )
      return;
    await wipe();
    tell("All records are deleted.");
  }

  return (
    <section class="card">
      <h2>Your records</h2>
      <p>
        {lasting
          ? "This browser has agreed to keep your records."
          : "This browser may clear your records when space is short, and Safari does after a week unused. Adding beelens to the home screen protects them."}{" "}
        Restoring adds a backup's records to those here. Where both have a record, the later version
        stays.
      </p>
      <div class="row">
        <BackupButton />
        <FileButton accept=".zip" onFiles={restore}>
          {busy ? "Restoring…" : "Restore a backup"}
        </FileButton>
        <button type="button" onClick={deleteAll}>
          Delete everything
        </button>
      </div>
    </section>
  );
}
