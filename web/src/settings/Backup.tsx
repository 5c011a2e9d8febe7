import { useState } from "preact/hooks";
import { wipe } from "../store/db";
import { counted, downloadStream, FileButton } from "../ui/files";
import { useAnswer } from "../ui/hooks";
import { complain, tell } from "../ui/notices";

export function BackupButton() {
  const [busy, setBusy] = useState(false);
  async function backUp() {
    setBusy(true);
    const { writeBackup } = await import("../store/backup");
    await downloadStream(
      `beelens-backup-${new Date().toISOString().slice(0, 10)}.zip`,
      writeBackup,
    ).finally(() => setBusy(false));
  }
  return (
    <button type="button" disabled={busy} onClick={backUp}>
      {busy ? "Backing up…" : "Back up everything"}
    </button>
  );
}

export function Backup() {
  const [busy, setBusy] = useState(false);
  const lasting = useAnswer(() => navigator.storage?.persisted?.(), []);

  async function restore([file]: File[]) {
    setBusy(true);
    const { restoreBackup } = await import("../store/backup");
    await restoreBackup(file).then(
      ({ colonies, recordings, stills, flowerRuns }) => {
        const others = (
          [
            [recordings, "recording"],
            [stills, "entrance picture"],
            [flowerRuns, "flower run"],
          ] as const
        )
          .filter(([rows]) => rows.length)
          .map(([rows, noun]) => counted(rows.length, noun));
        tell(`Restored ${[counted(colonies.length, "colony", "colonies"), ...others].join(", ")}.`);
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
