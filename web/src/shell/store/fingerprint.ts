/**
 * How a stored row knows its file again. A fingerprint is the file's size, a hash of its start and
 * its path, and on a second line its `content_id`, which rows from before format 3 lack.
 */
import type { Table } from "dexie";

export async function fingerprint(path: string, file: Blob, contentId = ""): Promise<string> {
  const start = await file
    .slice(0, 1 << 16)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  const hash = new Uint32Array(await crypto.subtle.digest("SHA-256", start), 0, 2);
  return `${file.size} ${hash.join(" ")} ${path}${contentId && `\n${contentId}`}`;
}

const startOf = (print: string) => `${print.split(" ", 3).join(" ")} `;

export function sameFile(...prints: [string, string]): boolean {
  if (!prints[0] || startOf(prints[0]) !== startOf(prints[1])) return false;
  const [[path, id], [otherPath, otherId]] = prints.map((print) => print.split("\n"));
  if (id && otherId) return id === otherId;
  // Uncompressed scans of different sheets can begin alike.
  const name = (text: string) => text.slice(startOf(text).length).split("/").at(-1);
  return !/\.(tiff?|bmp)$/i.test(path) || name(path) === name(otherPath);
}

/** The rows that were made of that file. */
export const rowsOf = <Row extends { fingerprint: string }>(
  table: Table<Row, string>,
  print: string,
) =>
  table
    .where("fingerprint")
    .startsWith(startOf(print))
    .filter((row) => sameFile(row.fingerprint, print))
    .toArray();
