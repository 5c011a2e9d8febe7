import { signal } from "@preact/signals";
import { proxy, wrap } from "comlink";
import { useState } from "preact/hooks";
import { spawn } from "../runtime/engine";
import { awake } from "../shell/awake";
import { download } from "../shell/files";
import type { RecordingRow } from "../shell/store/entrance";
import type { Annotate } from "./annotate.worker";
import annotateUrl from "./annotate.worker?worker&url";
import { drawingsOf, fileOf } from "./counting";

const FILES = {
  "report.html": "The answer and the charts, to keep or send",
  "events.csv": "Each bee that went in or out",
  "crossings.csv": "The same for your own lines and areas",
  "minutes.csv": "Counts per minute",
  "tracks.csv": "Speed, heading and time on the ramp, per track",
  "bees.csv": "Every bee in every frame",
  "tracks.txt": "The same in MOT format",
  "summary.json": "Totals, zones and the model's hash",
};

const writing = signal<{ share: number; cancel(): void } | null>(null);

async function annotate(row: RecordingRow, video: File) {
  const { promise: broken, resolve: cancel, reject } = Promise.withResolvers<void>();
  const [worker, drawings] = [spawn(annotateUrl, reject), drawingsOf(row)];
  const ask = (second: number) => {
    if (writing.value) writing.value = { share: second / row.reached, cancel };
    const now = drawings(second);
    drawings(second + 1).catch(() => {});
    return now;
  };
  writing.value = { share: 0, cancel };
  try {
    const work = wrap<Annotate>(worker)(video, row.reached, proxy(ask));
    const made = await awake(() => Promise.race([work, broken]));
    if (made) download(`${video.name.replace(/\.[^.]*$/, "")}-annotated.mp4`, made);
  } finally {
    worker.terminate();
    writing.value = null;
  }
}

export function Downloads({ row, video }: { row: RecordingRow; video?: File }) {
  const [busy, setBusy] = useState("");
  async function save(name: string) {
    setBusy(name);
    download(name, await fileOf(row, name).finally(() => setBusy("")));
  }
  return (
    <section class="card stack screen-only">
      <h2>Downloads</h2>
      <ul class="downloads">
        {Object.entries(FILES)
          .filter(([name]) => name !== "crossings.csv" || row.layout.zones.length)
          .map(([name, holds]) => (
            <li key={name}>
              <button type="button" disabled={busy === name} onClick={() => save(name)}>
                {name}
              </button>
              <span class="soft">{holds}</span>
            </li>
          ))}
        {row.fingerprint && (
          <li>
            {writing.value ? (
              <>
                <button type="button" onClick={() => writing.value?.cancel()}>
                  Cancel
                </button>
                <progress aria-label="Writing the video" value={writing.value.share} />
              </>
            ) : (
              <>
                <button
                  type="button"
                  disabled={!video}
                  onClick={() => video && annotate(row, video)}
                >
                  Video
                </button>
                <span class="soft">
                  An MP4 with the tracks drawn on it{!video && ". Choose the video again first"}
                </span>
              </>
            )}
          </li>
        )}
      </ul>
    </section>
  );
}
