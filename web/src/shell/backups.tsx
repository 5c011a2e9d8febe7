import { type Remote, wrap } from "comlink";
import { useState } from "preact/hooks";
import { spawn } from "../runtime/engine";
import { download } from "./files";
import type { Backups } from "./store/backup.worker";
import backupUrl from "./store/backup.worker?worker&url";

let worker: { backups: Remote<Backups>; broken: Promise<never> } | undefined;

/** The worker stays, since a blob may not outlast the one that made it. */
export function inWorker<T>(work: (backups: Remote<Backups>) => Promise<T>): Promise<T> {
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

export function BackupReminder() {
  return (
    <section class="card row spread">
      <p>Your records are in this browser only, and a browser may clear them. Keep a backup.</p>
      <BackupButton />
    </section>
  );
}
