/** Files that are picked or dropped, with their paths. */
import { useEffect, useRef, useState } from "preact/hooks";

export interface Drop {
  /** By path. */
  files: Map<string, File>;
  /** The paths that came inside each dropped folder. */
  folders: string[][];
}

function dropOf(entries: [path: string, file: File][]): Drop {
  const [files, folders] = [new Map<string, File>(), new Map<string, string[]>()];
  for (const [given, file] of entries) {
    let path = given;
    for (let copy = 2; files.has(path); copy++)
      path = given.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
    files.set(path, file);
    const [top, ...rest] = path.split("/");
    if (rest.length) (folders.get(top) ?? folders.set(top, []).get(top))?.push(path);
  }
  return { files, folders: [...folders.values()] };
}

export const picked = (files: File[]) =>
  dropOf(files.map((file) => [file.webkitRelativePath || file.name, file]));

async function filesIn(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, failed) =>
      (entry as FileSystemFileEntry).file(done, failed),
    );
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][][] = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((done, failed) =>
      reader.readEntries(done, failed),
    );
    if (!entries.length) return found.flat();
    found.push(...(await Promise.all(entries.map(filesIn))));
  }
}

/** While this is in the page, the whole window takes drops. */
export function DropTarget({ label, onDrop }: { label: string; onDrop(drop: Drop): void }) {
  const [over, setOver] = useState(false);
  const latest = useRef(onDrop);
  latest.current = onDrop;
  useEffect(() => {
    const control = new AbortController();
    const on = (kind: "dragover" | "dragleave" | "drop", act: (event: DragEvent) => void) =>
      addEventListener(kind, act, control);
    on("dragover", (event) => {
      event.preventDefault();
      setOver(!!event.dataTransfer?.types.includes("Files"));
    });
    on("dragleave", (event) => event.relatedTarget || setOver(false));
    on("drop", async (event) => {
      event.preventDefault();
      setOver(false);
      const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
      const lists = items.map((item): Promise<[string, File][]> => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile() as File];
        return entry?.isDirectory ? filesIn(entry) : Promise.resolve([[file.name, file]]);
      });
      if (!lists.length) return;
      latest.current(dropOf((await Promise.all(lists)).flat()));
    });
    return () => control.abort();
  }, []);
  return over ? <div class="drop-target">{label}</div> : null;
}
