import { type Remote, wrap } from "comlink";
import { useState } from "preact/hooks";
import { spawn } from "../runtime/engine";
import { counted, download, FileButton } from "../shell/files";
import { useAnswer } from "../shell/hooks";
import { complain, tell } from "../shell/notices";
import type { Backups } from "../shell/store/backup.worker";
import backupUrl from "../shell/store/backup.worker?worker&url";
import { wipe } from "../shell/store/db";

let worker: { backups: Remote<Backups>; broken: Promise<never> } | undefined;

/** The worker stays, since a blob may not outlast the one that made it. */
function inWorker<T>(work: (backups: Remote<Backups>) => Promise<T>): Promise<T> {
  if (!worker) {
    let failed: (error: Error) => void;
    const broken = new Promise<never>((_, reject) => {
      failed = reject;
    });
    worker = { backups: wrap<Backups>(spawn(backupUrl, (error) => failed(error))), broken };
  }
  return Promise.race([work(worker.backups), worker.broken]);
}

export function BackupButton() {
  const [busy, setBusy] = useState(false);
  async function backUp() {
    setBusy(true);
    const content = await inWorker((backups) => backups.write()).finally(() => setBusy(false));
    download(`beelens-backup-${new Date().toISOString().slice(0, 10)}.zip`, content);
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
