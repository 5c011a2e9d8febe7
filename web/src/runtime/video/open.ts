/** A video file's frames as scenes. `beelens/browser/scenes.py` calls this. */
import { OpenScene, type Scope } from "../open-scene";
import type { Raw } from "../raw";
import type { Size } from "../views";
import { openReel } from "./readers";
import { countBelow, type Reel, type Refusal } from "./reel";

export interface Frame {
  index: number;
  time: number;
  scene: OpenScene;
}

/** Of a picture that is stored at `size` with that EXIF orientation. */
export const shownSize = ([width, height]: Size, orientation: number): Size =>
  orientation > 4 ? [height, width] : [width, height];

/** The even rows, which a scene stretches to the video's size. */
const topField = (frame: Raw): Raw => ({
  ...frame,
  height: frame.height >> 1,
  layout: frame.layout.map(({ offset, stride }) => ({ offset, stride: 2 * stride })),
});

class Reader {
  private readonly frames: ReturnType<Reel["read"]>;
  /** Undefined is the end, and null a frame that is damaged. */
  private readonly coming: Promise<Frame | null | undefined>[] = [];
  private last: number;
  private closed = false;

  constructor(
    private readonly scope: Scope,
    private readonly reel: Reel,
    first: number,
    private readonly ahead: number,
    private readonly oneField: boolean,
  ) {
    this.frames = reel.read(first);
    this.last = first - 1;
    scope.open.add(this);
  }

  private async fetch() {
    const { size, orientation, times } = this.reel;
    const { value, done } = await this.frames.next();
    if (done || this.closed) return;
    const { index, frame: whole } = value;
    const frame = this.oneField && !(whole instanceof Blob) ? topField(whole) : whole;
    const scene = new OpenScene(
      this.scope,
      { frame, size, orientation },
      shownSize(size, orientation),
    );
    const sound = !(frame instanceof Blob) || (await scene.decode().catch(() => false));
    return sound ? { index, time: times[index], scene } : null;
  }

  async take(): Promise<Frame | undefined> {
    while (this.last + 1 < this.reel.times.length) {
      this.scope.signal.throwIfAborted();
      while (this.coming.length <= this.ahead)
        this.coming.push(this.fetch().catch(() => undefined));
      const frame = await this.coming.shift();
      if (frame === null) continue;
      this.last = frame?.index ?? this.last;
      return frame;
    }
  }

  get reached() {
    return this.reel.times[this.last + 1] ?? this.reel.length;
  }

  get damaged() {
    return this.reel.torn || this.last + 1 < this.reel.times.length;
  }

  close() {
    this.closed = true;
    this.scope.open.delete(this);
    for (const frame of this.coming.splice(0)) frame.then((left) => left?.scene.close());
    this.frames.return(undefined).catch(() => {});
  }
}

class OpenVideo {
  readonly size: Size;
  readonly duration: number;
  readonly count: number;
  readonly raw: boolean;
  readonly tags: Record<string, string>;
  private oneField = false;

  constructor(
    private readonly scope: Scope,
    private readonly reel: Reel,
  ) {
    this.size = shownSize(reel.size, reel.orientation);
    this.duration = reel.duration;
    this.count = reel.times.length;
    this.raw = !!reel.raw;
    this.tags = reel.tags;
    scope.open.add(this);
  }

  keepOneField() {
    this.oneField = true;
  }

  private reader = (first: number, ahead: number) =>
    new Reader(this.scope, this.reel, first, ahead, this.oneField);

  frames(start: number) {
    return this.reader(countBelow(this.reel.times, start), this.scope.pool.workers.length);
  }

  /** The key frame before `time` if that is within `near` seconds, and otherwise the frame at it. */
  async frameAt(time: number, near: number): Promise<Frame | undefined> {
    const { times, keys } = this.reel;
    const exact = Math.min(countBelow(times, time), times.length - 1);
    const key = keys[countBelow(keys, exact + 1) - 1] ?? exact;
    // If all from there on is damaged, an earlier frame must do.
    for (let index = times[exact] - times[key] <= near ? key : exact; ; index >>= 1) {
      const reader = this.reader(index, 0);
      const frame = await reader.take().finally(() => reader.close());
      if (frame || !index) return frame;
    }
  }

  close() {
    if (this.scope.open.delete(this)) this.reel.close();
  }
}

export async function openVideo(scope: Scope, file: Blob): Promise<OpenVideo | Refusal> {
  const reel = await openReel(file);
  if (typeof reel === "string") return reel;
  const video = new OpenVideo(scope, reel);
  const first = await video.frameAt(0, 0);
  first?.scene.close();
  return first ? video : "NO_FRAME";
}
