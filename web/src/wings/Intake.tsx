/** The ways in which files arrive: picked, photographed or dropped. */
import { useEffect, useState } from "preact/hooks";
import type { ColonyRow } from "../store/schema";
import { FileButton } from "../ui/files";
import { go } from "../ui/route";
import { type Drop, measure } from "./batch";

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

/** The whole window takes drops. */
export function DropTarget() {
  const [over, setOver] = useState(false);
  useEffect(() => {
    addEventListener("dragover", (event) => {
      event.preventDefault();
      setOver(!!event.dataTransfer?.types.includes("Files"));
    });
    addEventListener("dragleave", (event) => event.relatedTarget || setOver(false));
    addEventListener("drop", async (event) => {
      event.preventDefault();
      setOver(false);
      const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
      const lists = items.map((item): Promise<[string, File][]> => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile() as File];
        return entry?.isDirectory ? filesIn(entry) : Promise.resolve([[file.name, file]]);
      });
      if (!lists.length) return;
      go();
      measure(dropOf((await Promise.all(lists)).flat()));
    });
  }, []);
  return over ? <div class="drop-target">Drop to measure</div> : null;
}

export function IntakeButtons({ into }: { into?: ColonyRow }) {
  const onFiles = (files: File[]) => measure(picked(files), into);
  return (
    <>
      <FileButton class={into ? "" : "primary"} kind="many" onFiles={onFiles}>
        {into ? "Add pictures" : "Choose pictures"}
      </FileButton>
      <FileButton class="touch-only" kind="camera" accept="image/*" onFiles={onFiles}>
        Take a photo
      </FileButton>
      {!into && (
        <FileButton kind="folder" onFiles={onFiles}>
          Choose a folder
        </FileButton>
      )}
    </>
  );
}
