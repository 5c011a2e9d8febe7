/** Zip files as streams. Entries are stored as they are, since most are JPEGs already. */
import {
  BlobReader,
  configure,
  type FileEntry,
  Uint8ArrayReader,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core.js";

configure({ useWebWorkers: false });

// In a backup, a page of rows is under 1 MB, and a classifier at most 10.
const MAX_ENTRY_BYTES = 100e6;

export function zipInto(target: WritableStream) {
  const writer = new ZipWriter(target, { level: 0 });
  return {
    add: (name: string, bytes: Uint8Array) => writer.add(name, new Uint8ArrayReader(bytes)),
    close: () => writer.close(),
  };
}

/** Gives a reader of entries by name, which checks each against its checksum. */
export async function unzip(file: Blob): Promise<(name: string) => Promise<ArrayBuffer>> {
  const all = await new ZipReader(new BlobReader(file), { checkSignature: true }).getEntries();
  const entries = new Map(all.map((entry) => [entry.filename, entry as FileEntry]));
  return (name) => {
    const entry = entries.get(name);
    if (!entry || entry.uncompressedSize > MAX_ENTRY_BYTES)
      throw new Error(`${name} is missing or too large`);
    return entry.arrayBuffer();
  };
}
