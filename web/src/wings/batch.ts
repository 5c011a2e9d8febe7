/** Measures dropped files one drop after another, and saves each file's wings as they come. */
import { signal } from "@preact/signals";
import { call, run } from "../runtime/engine";
import type { Reading } from "../runtime/types";
import type { Drop } from "../shell/drop";
import { complain } from "../shell/notices";
import { go, route } from "../shell/route";
import { addSheet, byName, dropEmptySheets, newColony, readBefore } from "../shell/store/colonies";
import { db } from "../shell/store/db";
import { fingerprint } from "../shell/store/fingerprint";
import type { ColonyRow, SheetRow, WingRow } from "../shell/store/schema";

export interface Batch {
  total: number;
  done: number;
  wings: number;
  repeated: number;
  latest: WingRow[];
  problems: { path: string; problem: string; sheetId?: string }[];
  state: "running" | "finished" | "stopped";
  cancel(): void;
}

const LATEST = 4;
/** Drawing the latest wings costs more than measuring one. */
const REDRAW_MS = 1000;
/** More would freeze the page. */
const RECALLED_AT_ONCE = 50;

export const batch = signal<Batch | null>(null);
/** The files of this visit by sheet, for adding a missed wing. Only previews are stored. */
export const originals = new Map<string, File>();

let queue: Promise<unknown> = Promise.resolve();

export const isOriginal = async (sheet: SheetRow, file: File) =>
  sheet.fingerprint === (await fingerprint(sheet.path, file));

async function pathsOf({ files, folders }: Drop): Promise<string[]> {
  const inFolders = new Set(folders.flat());
  const chosen = await Promise.all(folders.map((paths) => call("from_folder", { paths })));
  return [
    ...[...files.keys()].filter((path) => !inFolders.has(path)).sort(byName),
    ...chosen.flat(),
  ];
}

async function work(drop: Drop, into?: ColonyRow) {
  const control = new AbortController();
  const state: Batch = {
    total: drop.files.size,
    done: 0,
    wings: 0,
    repeated: 0,
    latest: [],
    problems: [],
    state: "running",
    cancel: () => control.abort(),
  };
  const show = (change: Partial<Batch>) => {
    batch.value = { ...Object.assign(state, change) };
  };
  const [colonies, touched] = [new Map<string, ColonyRow>(), new Set<string>()];
  const colonyOf = (name: string) => {
    if (!colonies.has(name)) colonies.set(name, newColony(name));
    return into ?? (colonies.get(name) as ColonyRow);
  };
  show({});
  try {
    // Pictures without a wing were kept only so that the user could point at one.
    await dropEmptySheets(await db.sheets.filter((sheet) => !sheet.group).primaryKeys());
    const paths = await pathsOf(drop);
    const prints = new Map<string, string>();
    const done: string[] = [];
    // So that dropping the same files again goes on where an interrupted run stopped.
    const recall = async (path: string) => {
      prints.set(path, await fingerprint(path, drop.files.get(path) as File));
      const before = await readBefore(prints.get(path) as string);
      if (!before) return;
      done.push(path);
      colonies.set(before.group, before.colony);
      touched.add(before.colony.id);
    };
    for (let at = 0; at < paths.length; at += RECALLED_AT_ONCE) {
      await Promise.all(paths.slice(at, at + RECALLED_AT_ONCE).map(recall));
    }
    const problems = paths.length
      ? []
      : [{ path: "The folder", problem: "it holds no picture or table" }];
    show({ total: paths.length, done: done.length, repeated: done.length, problems });

    let drawn = 0;
    const keep = async (reading: Reading) => {
      const { path, problem } = reading;
      const worthKeeping = reading.wings.length || reading.preview;
      const saved = worthKeeping
        ? await addSheet(reading, prints.get(path) as string, colonyOf)
        : undefined;
      const wings = saved?.wings ?? [];
      if (saved) originals.set(saved.sheetId, drop.files.get(path) as File);
      for (const wing of wings) touched.add(wing.colonyId);
      if (problem)
        state.problems = [
          ...state.problems,
          { path, problem, sheetId: reading.preview ? saved?.sheetId : undefined },
        ];
      if (wings.length && Date.now() - drawn > REDRAW_MS) {
        [state.latest, drawn] = [[...wings, ...state.latest].slice(0, LATEST), Date.now()];
      }
      show({ done: state.done + 1, wings: state.wings + wings.length });
    };
    const loose = `Wings of ${new Date().toLocaleDateString(undefined, { dateStyle: "medium" })}`;
    await run(
      "measure_files",
      drop.files,
      { paths, loose, done, with_pictures: true },
      keep,
      control.signal,
    );
    show({ state: control.signal.aborted ? "stopped" : "finished" });
    if (state.wings) navigator.storage?.persist?.();
    if (touched.size === 1 && !route.value[0]) go("colony", ...touched);
  } catch (error) {
    complain(error);
    show({ state: "stopped" });
  }
}

export function measure(drop: Drop, into?: ColonyRow): void {
  queue = queue.then(() => work(drop, into));
}
