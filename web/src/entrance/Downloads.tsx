import { proxy, wrap } from "comlink";
import { spawn } from "../runtime/engine";
import { Downloads } from "../shell/Downloads";
import { download } from "../shell/files";
import { enqueue, type Task } from "../shell/queue";
import type { RecordingRow } from "../shell/store/entrance";
import { button } from "../shell/taps";
import type { Annotate } from "./annotate.worker";
import annotateUrl from "./annotate.worker?worker&url";
import { type Count, drawingsOf, fileOf } from "./counting";

async function annotate(row: RecordingRow, files: File[], { signal, show }: Task) {
  const { promise: broken, resolve: cancel, reject } = Promise.withResolvers<void>();
  const [worker, drawings] = [spawn(annotateUrl, reject), drawingsOf(row)];
  const ask = (second: number) => {
    show({ done: second, total: row.reached });
    const now = drawings(second);
    drawings(second + 1).catch(() => {});
    return now;
  };
  signal.addEventListener("abort", () => cancel());
  const clips = row.clips.map((clip, i) => ({ ...clip, file: files[i] }));
  const work = wrap<Annotate>(worker)(clips, row.reached, proxy(ask));
  const made = await Promise.race([work, broken]).finally(() => worker.terminate());
  if (made) download(`${files[0].name.replace(/\.[^.]*$/, "")}-annotated.mp4`, made);
}

interface Props {
  row: RecordingRow;
  outputs: Count["outputs"];
  clips?: File[];
}

export function RecordingDownloads({ row, outputs, clips }: Props) {
  const write = () => clips && enqueue("Writing the video", (task) => annotate(row, clips, task));
  return (
    <Downloads outputs={outputs} make={(name) => fileOf(row, name)}>
      {row.clips.length > 0 && (
        <li>
          {button("Video", write, !clips)}
          <span class="soft">
            An MP4 with the tracks drawn on it{!clips && ". Choose the video again first"}
          </span>
        </li>
      )}
    </Downloads>
  );
}
