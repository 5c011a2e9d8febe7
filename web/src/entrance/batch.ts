/** Works through dropped pictures and videos. No picture or clip counts twice. */
import { signal } from "@preact/signals";
import { type Reported, type Result, runJob } from "../runtime/engine";
import { InputError } from "../runtime/errors";
import type { Drop } from "../shell/drop";
import { counted } from "../shell/files";
import { enqueue, type Task } from "../shell/queue";
import { go, route } from "../shell/route";
import { db } from "../shell/store/db";
import { frameIn, type RecordingRow } from "../shell/store/entrance";
import { fingerprint, rowsOf, sameFile } from "../shell/store/fingerprint";
import { addStill, moveRecording } from "./store";
import { attach, type Footage, watch } from "./watching";

type Found = Result<"entrance.app.inputs.discover">;
type Clips = Footage["clips"];

/** The name of the colony that new recordings go to. */
export const chosenColony = signal("");

/** A recording's clips, apart where they were counted apart. A stored one may grow at its end. */
function pieces(clips: Clips, stored: RecordingRow[], model: string) {
  const found: { row?: RecordingRow; clips: Clips }[] = [];
  for (const clip of clips) {
    const last = found.at(-1);
    const row = stored.find((one) =>
      one.clips.some((c) => sameFile(c.fingerprint, clip.fingerprint)),
    );
    const grows = last?.row?.source.sha256 === model && last.clips.length >= last.row.clips.length;
    if (last && (row === last.row || (!row && grows))) last.clips.push(clip);
    else found.push({ row, clips: [clip] });
  }
  return found;
}

async function work({ files, folders }: Drop, task: Task, typed: string, started?: string) {
  const { signal, show, failed } = task;
  const given = { paths: [...files.keys()], folders };
  const found = await runJob("entrance.app.inputs.discover", { given, files, signal });
  if (!found) return;
  const { pictures, recordings, problems, model } = found;
  for (const [path, problem] of Object.entries(problems)) failed(path, problem);
  const total = pictures.length + recordings.length;
  if (!total && !Object.keys(problems).length) failed("The folder", "it holds no picture or video");
  const identified = async ([path, id]: [string, string]) => {
    const file = files.get(path) as File;
    return { path, file, fingerprint: await fingerprint(path, file, id) };
  };
  let [shown, repeated] = [false, 0];
  const open = (kind: string, id: string) => {
    shown = total === 1 && ["entrance", `entrance,${kind},${id}`].includes(route.value.join());
    if (shown) go("entrance", kind, id);
  };

  const prints = new Map<string, string>();
  for (const picture of pictures) {
    const { path, fingerprint } = await identified(picture);
    const [before] = await rowsOf(db.stills, fingerprint);
    if (before) open("picture", before.id);
    else prints.set(path, fingerprint);
  }
  repeated = pictures.length - prints.size;
  let done = 0;
  const looked = () =>
    show({ says: `${done} of ${counted(prints.size, "picture")}.`, done, total: prints.size });
  const onReport = async ({ path, problem, still }: Reported<"entrance.app.stills.look">) => {
    if (still) open("picture", await addStill(path, prints.get(path) as string, still));
    else failed(path, problem);
    done++;
    looked();
  };
  if (prints.size) {
    looked();
    const paths = [...prints.keys()];
    await runJob("entrance.app.stills.look", { given: { paths }, files, onReport, signal });
  }

  const moves = new Map<string, boolean>();
  /** Asks once for each pair of colonies. */
  async function askToMove({ id, colonyId, source }: RecordingRow, colony: string) {
    const name = (await db.colonies.get(colonyId))?.name;
    if (!colony || name === colony) return;
    const question = `${source.file} was counted for “${name}”. Move it to “${colony}”?`;
    moves.set(colonyId + colony, moves.get(colonyId + colony) ?? confirm(question));
    if (moves.get(colonyId + colony)) await moveRecording(id, colony);
  }

  const several = new Set(recordings.map(({ site }) => site)).size > 1;
  async function recording({ name, site, clips: own }: Found["recordings"][number]) {
    const colony = several ? site || typed : typed || site;
    const all = await Promise.all(own.map(identified));
    for (const { row, clips } of pieces(all, await db.recordings.toArray(), model)) {
      if (signal.aborted) return;
      if (row) await askToMove(row, several || typed ? colony : "");
      const onStored = (id: string) => open("recording", id);
      const [has, needs] = [clips.length, row?.clips.length ?? 0];
      if (row?.finished && has <= needs) {
        if (has === needs)
          attach(
            row.id,
            clips.map(({ file }) => file),
          );
        repeated++;
        onStored(row.id);
      } else if (has < needs)
        failed(name, `choose all ${needs} videos of ${row?.source.file} to go on`);
      else {
        const title = clips[0] === all[0] ? name : clips[0].file.name;
        await watch({ name: title, colony, clips, row, started, onStored }, task);
      }
    }
  }
  for (const one of recordings) {
    await recording(one).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      failed(one.name, error.message);
    });
  }
  return repeated && !shown ? `${repeated} of these had been counted before.` : "";
}

/** Without a `colony`, a video that was counted before stays where it is. */
export const take = (drop: Drop, colony = "", started?: string) =>
  enqueue("Counting", (task) => work(drop, task, colony.trim(), started));

/** Keeps a recording's frame as a picture, to correct. */
export const takeFrame = (clips: File[], time: number) =>
  enqueue("Finding the bees", async ({ signal }) => {
    const files = new Map(clips.map((file, i) => [`${i}/${file.name}`, file]));
    const given = { paths: [...files.keys()], time };
    const looked = await runJob("entrance.app.stills.look_at_frame", { given, files, signal });
    if (!looked?.still) return;
    const print = await fingerprint(looked.path, clips[0], frameIn(looked.path));
    const [before] = await rowsOf(db.stills, print);
    go("entrance", "picture", before?.id ?? (await addStill(looked.path, print, looked.still)));
  });
