/** The camera as a video. The page holds the camera, and `ui/camera.ts` hands its frames over. */
import { InputError } from "../errors";
import { OpenScene, type Scope } from "../open-scene";
import type { Raw } from "../raw";
import type { Size } from "../views";
import { type Frame, shownSize } from "./open";

/** Gives the next frame with its seconds since 1970, or nothing once the camera has stopped. */
export type Feed = () => Promise<{ frame: Raw; clock: number } | undefined>;

const sizeOf = ({ width, height, orientation }: Raw) => shownSize([width, height], orientation);

export class LiveVideo {
  readonly duration = 0;
  readonly tags: Record<string, string>;
  private count = 0;

  constructor(
    private readonly scope: Scope,
    private readonly feed: Feed,
    readonly size: Size,
    private readonly start: number,
  ) {
    this.tags = { creation_time: new Date(1000 * start).toISOString() };
  }

  static async open(scope: Scope, feed: Feed): Promise<LiveVideo> {
    const first = await feed();
    if (!first) throw new InputError("the camera gave no picture");
    return new LiveVideo(scope, feed, sizeOf(first.frame), first.clock);
  }

  frameAt = async (): Promise<Frame | undefined> => {
    for (let next = await this.feed(); next; next = await this.feed()) {
      this.scope.signal.throwIfAborted();
      const { frame, clock } = next;
      // While a phone is turned on its side, the hive is not where it was. That time is a gap.
      if (String(sizeOf(frame)) !== String(this.size)) continue;
      const origin = {
        frame,
        size: [frame.width, frame.height] as Size,
        orientation: frame.orientation,
      };
      const scene = new OpenScene(this.scope, origin, this.size);
      return { index: this.count++, time: clock - this.start, scene };
    }
  };

  frames = () => ({ take: this.frameAt, reached: 0, damaged: false, close() {} });

  close() {}
}
