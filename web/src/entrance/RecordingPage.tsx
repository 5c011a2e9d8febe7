import { useComputed, useSignal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { picked } from "../shell/drop";
import { download, FileButton } from "../shell/files";
import { useLive } from "../shell/hooks";
import { complain } from "../shell/notices";
import { go } from "../shell/route";
import { db } from "../shell/store/db";
import type { RecordingRow } from "../shell/store/entrance";
import { fingerprint } from "../shell/store/fingerprint";
import { take, takeFrame } from "./batch";
import { LiveView } from "./CameraPage";
import { ColonyField } from "./ColonyField";
import { counts, recount } from "./counting";
import { Downloads } from "./Downloads";
import { LayoutEditor } from "./LayoutEditor";
import { filmed } from "./live";
import { Player, type Playhead } from "./Player";
import { Numbers, TrafficChart } from "./Results";
import { changeRecording, deleteRecording, moveRecording } from "./store";
import { clock, dated, localTime } from "./times";
import { attach, run, videos } from "./watching";

/** A camera's recording can be taken up again for this long after it ended. */
const RESUMABLE_MS = 12 * 3600_000;

async function load(id: string) {
  const row = await db.recordings.get(id);
  return { row, colony: row && (await db.colonies.get(row.colonyId)) };
}

/** What can be done about the footage: go on counting it, bring it back, or save it. */
function Footage({ row, video }: { row: RecordingRow; video?: File }) {
  async function chosen([file]: File[]) {
    if ((await fingerprint(row.source.file, file)) !== row.fingerprint) {
      return complain(
        `it is not the video that was counted, which is ${row.source.file}`,
        file.name,
      );
    }
    const named = new File([file], row.source.file);
    if (row.finished) attach(row.id, named);
    else take(picked([named]));
  }

  if (!row.fingerprint) {
    const since = Date.now() - Date.parse(row.source.started ?? "") - 1000 * row.reached;
    return row.chunks && since < RESUMABLE_MS ? (
      <a class="button" href={`#/entrance/camera/${row.id}`}>
        Go on with the camera
      </a>
    ) : null;
  }
  if (!video) {
    return (
      <FileButton class={row.finished ? "" : "primary"} onFiles={chosen}>
        {row.finished ? "Choose the video to play it" : "Choose the video to go on"}
      </FileButton>
    );
  }
  return (
    <>
      {!row.finished && (
        <button type="button" class="primary" onClick={() => take(picked([video]))}>
          Go on counting
        </button>
      )}
      {filmed.has(video) && (
        <button type="button" onClick={() => download(video.name, video)}>
          Save the video
        </button>
      )}
    </>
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
            disabled={!row.fingerprint}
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
        <button type="button" disabled={running} onClick={remove}>
          Delete the recording
        </button>
      </div>
    </section>
  );
}

export function RecordingPage({ id }: { id: string }) {
  const { row, colony } = useLive(() => load(id), [id]) ?? { row: null };
  const [editing, setEditing] = useState(false);
  const playhead = useRef<Playhead>({ time: useSignal(0), seek() {} }).current;
  const running = useComputed(() => run.value?.id === id).value;
  const camera = useComputed(() => (run.value?.id === id ? run.value.camera : undefined)).value;
  const [count, video] = [counts.value.get(id), videos.value.get(id)];
  // A run counts its new chunks at its own pace.
  const basis = JSON.stringify(
    row && [row.layout, row.source, row.colonyId, running || row.chunks],
  );
  useEffect(() => void (row && recount(id)), [basis]);

  if (!row) return row === null ? null : <p>This recording has been deleted.</p>;
  const { file, started, duration } = row.source;
  const notes = [
    ...(row.problem ? [`${file}: ${row.problem}. The counts are for the part before that.`] : []),
    ...(!row.finished && !running && duration
      ? [`Counted up to ${clock(row.reached)} of ${clock(duration)}.`]
      : []),
    ...(count?.advice ?? []),
  ];
  const waiting = running || row.chunks ? "Counting…" : "Nothing was counted.";
  return (
    <>
      <div>
        <a class="back" href={`#/entrance/colony/${row.colonyId}`}>
          ← {colony?.name}
        </a>
        <h1 class="small">{[file, started && dated(started)].filter(Boolean).join(", ")}</h1>
      </div>
      <div class="watching">
        <div class="stack">
          {editing ? (
            <LayoutEditor row={row} count={count} />
          ) : camera ? (
            <LiveView camera={camera} layout={count?.layout} />
          ) : (
            <Player row={row} count={count} file={video} playhead={playhead} />
          )}
          <div class="row screen-only">
            <button
              type="button"
              class={editing || (count && !count.layout.entrance) ? "primary" : ""}
              onClick={() => setEditing(!editing)}
            >
              {editing ? "Done" : "Set the entrance and zones"}
            </button>
            {!running && <Footage row={row} video={video} />}
            {!running && video && (
              <button type="button" onClick={() => takeFrame(video, playhead.time.value)}>
                Correct this frame
              </button>
            )}
          </div>
        </div>
        <div class="stack">
          <div class="report" data-finished={row.finished && !running && !!count}>
            <p class="answer" role={running ? undefined : "status"}>
              {count?.answer ?? waiting}
            </p>
            {notes.map((note) => (
              <p key={note} class="note">
                {note}
              </p>
            ))}
          </div>
          {count && <TrafficChart html={count.traffic} playhead={playhead} />}
        </div>
      </div>
      {count && <Numbers count={count} />}
      {count && <Downloads row={row} video={video} />}
      <Details row={row} colony={colony?.name ?? ""} running={running} />
    </>
  );
}
