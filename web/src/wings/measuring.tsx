/** Measures dropped files, and saves each file's wings as they come. */
import { signal } from "@preact/signals";
import { call, type Reported, runJob } from "../runtime/engine";
import type { Drop } from "../shell/drop";
import { counted } from "../shell/files";
import { enqueue, type Task } from "../shell/queue";
import { go, route } from "../shell/route";
import { newColony } from "../shell/store/colonies";
import { db } from "../shell/store/db";
import { fingerprint } from "../shell/store/fingerprint";
import type { ColonyRow, WingRow } from "../shell/store/schema";
import { addSheet, dropEmptySheets, readBefore } from "./store";
import { WingCard } from "./WingCard";

const LATEST = 4;
/** Drawing the latest wings costs more than measuring one. */
const REDRAW_MS = 1000;
/** More would freeze the page. */
const RECALLED_AT_ONCE = 50;

export const measuring = signal(false);
/** The files of this visit by sheet, for adding a missed wing. Only previews are stored. */
export const originals = new Map<string, File>();

const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

async function cards(wings: WingRow[]) {
  const described = await call("wings.app.calls.describe", { wings: wings.map((w) => w.record) });
  return (
    <ul class="cards">
      {wings.map((wing, i) => (
        <WingCard key={wing.id} wing={wing} description={described[i]} />
      ))}
    </ul>
  );
}

async function work({ files, folders }: Drop, { signal, show, failed }: Task, into?: ColonyRow) {
  // Pictures without a wing were kept only so that the user could point at one.
  await dropEmptySheets(await db.sheets.filter((sheet) => !sheet.group).primaryKeys());
  const given = { paths: [...files.keys()], folders };
  const found = await runJob("wings.app.measuring.discover", { given, files, signal });
  if (!found) return;
  if (!found.files.length) return failed("The folder", "it holds no picture or table");
  const loose = `Wings of ${new Date().toLocaleDateString(undefined, { dateStyle: "medium" })}`;
  const today = await db.colonies.filter(({ name }) => name === loose).first();
  const [byName, byFolder] = [new Map([[loose, today]]), new Map<string, ColonyRow>()];
  const [prints, done, touched] = [new Map<string, string>(), [] as string[], new Set<string>()];
  // So that dropping the same files again goes on where an interrupted run stopped.
  const recall = async ([path, id]: [string, string]) => {
    prints.set(path, await fingerprint(path, files.get(path) as File, id));
    const before = await readBefore(prints.get(path) as string);
    if (before) done.push(path);
    if (before?.colony) touched.add(before.colony.id);
    if (before?.colony && before.single) byFolder.set(folderOf(path), before.colony);
  };
  for (let at = 0; at < found.files.length; at += RECALLED_AT_ONCE)
    await Promise.all(found.files.slice(at, at + RECALLED_AT_ONCE).map(recall));

  const [total, repeated] = [prints.size + found.copies, done.length + found.copies];
  let [count, saved, drawn, latest] = [repeated, 0, 0, [] as WingRow[]];
  const says = () =>
    `${count} of ${counted(total, "file")}, ${counted(saved, "wing")} saved.${
      repeated ? ` Measured before, and left as they were: ${counted(repeated, "file")}.` : ""
    }`;
  async function onReport(reading: Reported<"wings.app.measuring.measure">) {
    const { path, problem, preview } = reading;
    const colonyOf = (name: string) => {
      const ofFolder = `/${folderOf(path)}`.endsWith(`/${name}`) && byFolder.get(folderOf(path));
      byName.set(name, into ?? (ofFolder || byName.get(name) || newColony(name)));
      return byName.get(name) as ColonyRow;
    };
    const { sheetId = "", wings = [] } =
      reading.wings.length || preview
        ? await addSheet(reading, prints.get(path) as string, colonyOf)
        : {};
    originals.set(sheetId, files.get(path) as File);
    for (const wing of wings) touched.add(wing.colonyId);
    if (problem)
      failed(path, problem, preview && <a href={`#/sheet/${sheetId}`}>Point at a wing yourself</a>);
    [count, saved] = [count + 1, saved + wings.length];
    show({ says: says(), done: count, total });
    if (!wings.length || Date.now() - drawn < REDRAW_MS) return;
    [latest, drawn] = [[...wings, ...latest].slice(0, LATEST), Date.now()];
    show({ extra: await cards(latest) });
  }
  show({ says: says() });
  await runJob("wings.app.measuring.measure", {
    given: { paths: [...prints.keys()], loose, done },
    ...{ files, signal, onReport },
  });
  const opens = touched.size === 1 && !route.value[0];
  if (opens) go("colony", ...touched);
  return signal.aborted || repeated || !(opens || into) ? says() : "";
}

export const measure = (drop: Drop, into?: ColonyRow) =>
  enqueue("Measuring", (task) => {
    measuring.value = true;
    return work(drop, task, into).finally(() => {
      measuring.value = false;
    });
  });
