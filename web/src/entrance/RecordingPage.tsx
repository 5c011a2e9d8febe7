import { useComputed, useSignal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { picked } from "../shell/drop";
import { download, FileButton } from "../shell/files";
import { useLive } from "../shell/hooks";
import { complain } from "../shell/notices";
import { go } from "../shell/route";
import { db } from "../shell/store/db";
import type { RecordingRow } from "../shell/store/entrance";
import { fingerprint, sameFile } from "../shell/store/fingerprint";
import { button } from "../shell/taps";
import { take, takeFrame } from "./batch";
import { LiveView } from "./CameraPage";
import { ColonyField } from "./ColonyField";
import { outcomes, recount } from "./counting";
import { RecordingDownloads } from "./Downloads";
import { LayoutEditor, Question } from "./LayoutEditor";
import { filmNamed } from "./live";
import { Player, type Playhead } from "./Player";
import { Numbers, TrafficChart } from "./Results";
import { changeRecording, deleteRecording, moveRecording } from "./store";
import { clock, dated, localTime } from "./times";
import { run, videos } from "./watching";

/** A camera's recording can be taken up again for this long after it ended. */
const RESUMABLE_MS = 12 * 3600_000;

async function load(id: string) {
  const row = await db.recordings.get(id);
  return (
    row && {
      row,
      colony: await db.colonies.get(row.colonyId),
      film: await filmNamed(row.source.file),
    }
  );
}

/** What can be done about the footage: go on counting it, or bring it back. */
function Footage({ row, clips }: { row: RecordingRow; clips?: File[] }) {
  if (!row.clips.length) {
    const since = Date.now() - Date.parse(row.source.started ?? "") - 1000 * row.reached;
    return row.chunks && since < RESUMABLE_MS ? (
      <a class="button" href={`#/entrance/camera/${row.id}`}>
        Go on with the camera
      </a>
    ) : null;
  }
  if (clips) return row.finished ? null : button("Go on counting", () => take(picked(clips)));
  async function chosen(files: File[]) {
    const prints = await Promise.all(files.map((file) => fingerprint(file.name, file)));
    if (prints.some((print) => sameFile(print, row.fingerprint))) take(picked(files));
    else
      complain(`it is not the video that was counted, which is ${row.source.file}`, files[0].name);
  }
  const what = row.clips.length > 1 ? `its ${row.clips.length} videos` : "the video";
  return (
    <FileButton kind="many" onFiles={chosen}>
      Choose {what} to {row.finished ? "play it" : "go on"}
    </FileButton>
  );
}

function Details({
  row,
  colony,
  running,
}: {
  row: RecordingRow;
  colony: string;
  running: boolean;
}) {
  const setStart = ({ value, validity }: HTMLInputElement) =>
    validity.valid &&
    changeRecording(row.id, ({ source }) => {
      source.started = value ? localTime(new Date(value)) : null;
    });
  async function remove() {
    if (!confirm("Delete this recording's tracks and counts for good?")) return;
    await deleteRecording(row);
    go("entrance");
  }
  return (
    <section class="card stack screen-only">
      <div class="fields">
        <ColonyField name={colony} onName={(name) => moveRecording(row.id, name)} />
        <label>
          Filming began
          <input
            type="datetime-local"
            min="2000-01-01T00:00"
            max="2999-01-01T00:00"
            disabled={!row.clips.length}
            defaultValue={row.source.started?.slice(0, 16)}
            onChange={({ currentTarget }) => setStart(currentTarget)}
          />
        </label>
      </div>
      <div class="row">
        <p class="soft">
          {!row.source.started &&
            "The video does not say when it was filmed. Set that to compare it with other days. "}
          Model {row.source.model}.
        </p>
        {button("Delete the recording", remove, running)}
      </div>
    </section>
  );
}

export function RecordingPage({ id }: { id: string }) {
  const found = useLive(async () => (await load(id)) ?? null, [id]);
  const [editing, setEditing] = useState(false);
  const playhead = useRef<Playhead>({ time: useSignal(0), seek() {} }).current;
  const running = useComputed(() => run.value?.id === id).value;
  const camera = useComputed(() => (run.value?.id === id ? run.value.camera : undefined)).value;
  const row = found?.row;
  // A run counts its new chunks at its own pace.
  const basis = JSON.stringify(
    row && [row.layout, row.source, row.colonyId, running || row.chunks],
  );
  useEffect(() => void (row && recount(id)), [basis]);
  const filmed = useRef<File[]>(undefined);
  filmed.current ??= found?.film && [found.film];

  if (!found || !row) return found === null ? <p>This recording has been deleted.</p> : null;
  const { colony, film } = found;
  const { problem, ...outcome } = outcomes.value.get(id) ?? {};
  const [count, proposal] = row.layout.entrance ? [outcome.count] : [undefined, outcome.proposal];
  const clips = videos.value.get(id) ?? filmed.current;
  const { file, started, duration } = row.source;
  const notes = [
    ...(problem ? [`${problem}.`] : []),
    ...(!row.finished && !running && duration
      ? [`Counted up to ${clock(row.reached)} of ${clock(duration)}.`]
      : []),
    ...(count?.advice ?? []),
  ];
  const waiting = !problem && (running || row.chunks) ? "Counting…" : "Nothing was counted.";
  return (
    <>
      <div>
        <a class="back" href={`#/entrance/colony/${row.colonyId}`}>
          ← {colony?.name}
        </a>
        <h1 class="small">{[file, started && dated(started)].filter(Boolean).join(", ")}</h1>
      </div>
      {proposal ? (
        <Question row={row} proposal={proposal} />
      ) : (
        <div class="report outcome" data-finished={row.finished && !running && !!count}>
          <p class="answer" role={running ? undefined : "status"}>
            {count?.answer[0] ?? waiting}
          </p>
          <p>{count?.answer.slice(1).join(" ")}</p>
          {notes.map((note) => (
            <p key={note} class="note">
              {note}
            </p>
          ))}
        </div>
      )}
      {editing && count ? (
        <LayoutEditor row={row} count={count} done={() => setEditing(false)} />
      ) : (
        <div class={proposal ? "" : "watching"}>
          <div class="stack">
            {camera && <LiveView camera={camera} layout={row.layout} />}
            {!camera && !proposal && <Player {...{ row, count, clips, playhead }} />}
            <div class="row screen-only">
              {count && button("Set the entrance and zones", () => setEditing(true))}
              {!running && (!proposal || !row.finished) && <Footage row={row} clips={clips} />}
              {!running &&
                count &&
                clips &&
                button("Correct this frame", () => takeFrame(clips, playhead.time.value))}
              {film && button("Save the video", () => download(film.name, film))}
            </div>
          </div>
          {count && <TrafficChart html={count.traffic} playhead={playhead} />}
        </div>
      )}
      {count && <Numbers count={count} />}
      {count && <RecordingDownloads row={row} outputs={count.outputs} clips={clips} />}
      <Details row={row} colony={colony?.name ?? ""} running={running} />
    </>
  );
}
