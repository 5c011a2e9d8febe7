/** The live camera, which only the page can open. */
import { transfer } from "comlink";
import { InputError } from "../runtime/errors";
import { copyOut, needWebCodecs } from "../runtime/raw";
import type { Feed } from "../runtime/video/live";

/** A job that falls behind by more frames than this loses the oldest. */
const WAITING = 3;
const CAUSES: Record<string, string> = {
  NotAllowedError:
    "beelens was not allowed to use the camera. Allow it in the browser's settings for this site, or film with the camera app and open the video here",
  NotFoundError: "this device has no camera that the browser can use. Open a video instead",
  NotReadableError: "another app is using the camera. Close it and try again",
};

export class Camera {
  /** Frames come only while this plays, so not in a hidden tab. It may be put into the page. */
  readonly video = Object.assign(document.createElement("video"), {
    muted: true,
    playsInline: true,
  });
  private waiting: NonNullable<Awaited<ReturnType<Feed>>>[] = [];
  private wake = () => {};
  private wanted = false;
  private hungUp = false;
  private clock = 0;

  private constructor(readonly stream: MediaStream) {
    this.video.srcObject = stream;
    this.video.requestVideoFrameCallback(this.arrived);
    // A browser pauses a video that is moved within the page, or whose tab was hidden.
    this.video.onpause = () => stream.active && this.video.play().catch(() => {});
    stream.getVideoTracks()[0].onended = () => this.stop();
  }

  static async open(): Promise<Camera> {
    needWebCodecs();
    const video = { facingMode: "environment", width: 1280, height: 720, frameRate: 30 };
    const stream = await navigator.mediaDevices.getUserMedia({ video }).catch((error: Error) => {
      throw new InputError(CAUSES[error.name] ?? `the camera did not start (${error.message})`);
    });
    const camera = new Camera(stream);
    await camera.video.play();
    return camera;
  }

  private arrived: VideoFrameRequestCallback = async (now, { captureTime = now }) => {
    if (!this.stream.active) return;
    this.video.requestVideoFrameCallback(this.arrived);
    // By the wall clock, since the page's own stands still while the device sleeps.
    const clock = (Date.now() - performance.now() + captureTime) / 1000;
    if (!this.wanted) return;
    const frame = await copyOut(new VideoFrame(this.video, { timestamp: 0 }));
    // Copies may finish out of turn.
    if (clock <= this.clock || !this.wanted) return;
    this.clock = clock;
    this.waiting = [...this.waiting, { frame, clock }].slice(-WAITING);
    this.wake();
  };

  feed: Feed = async () => {
    this.wanted = !this.hungUp;
    while (!this.waiting.length && !this.hungUp) {
      await new Promise<void>((wake) => {
        const earlier = this.wake;
        this.wake = () => {
          this.wake = () => {};
          earlier();
          wake();
        };
      });
    }
    const next = this.waiting.shift();
    return next && transfer(next, [next.frame.data.buffer]);
  };

  /** Ends the feed, and leaves the camera on. */
  hangUp(): void {
    [this.hungUp, this.wanted] = [true, false];
    this.wake();
  }

  stop(): void {
    for (const track of this.stream.getTracks()) track.stop();
    this.hangUp();
  }
}
