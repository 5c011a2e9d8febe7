/** A season's records take seconds to read and write, which must not freeze the page. */
import { expose } from "comlink";
import { restoreBackup, writeBackup } from "./backup";
import { blobOf } from "./streams";

const backups = {
  write: () => blobOf(writeBackup),

  /** Gives the number of rows in each of the backup's tables. */
  async restore(file: Blob): Promise<Record<string, number>> {
    const tables = Object.entries(await restoreBackup(file));
    return Object.fromEntries(tables.map(([name, rows]) => [name, rows.length]));
  },
};

export type Backups = typeof backups;
expose(backups);
