/** Writes a video with its tracks drawn on it. A canvas will do here, since nothing is measured. */
import { expose } from "comlink";
import {
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_HIGH,
  StreamTarget,
  type StreamTargetChunk,
} from "mediabunny";
import { InputError } from "../runtime/errors";
import { displayedSize, steps } from "../runtime/pictures/orientation";
import type { Raw } from "../runtime/raw";
import { openReel } from "../runtime/video/readers";
import type { Reel } from "../runtime/video/reel";
import { nearest, paint, type Second } from "./paint";

/** Most encoders take no more. */
const LONGEST_SIDE = 1920;

async function imageOf(frame: Raw | Blob) {
  if (frame instanceof Blob) return createImageBitmap(frame).catch(() => undefined);
  const { data, width: codedWidth, height: codedHeight, format, layout, matrix, fullRange } = frame;
  const colours = {
    matrix: matrix ?? "smpte170m",
    fullRange,
    primaries: "bt709",
    transfer: "bt709",
  };
  const colorSpace = /^(RGB|BGR)/.test(format) ? undefined : colours;
  const shape = { format, codedWidth, codedHeight, layout, colorSpace, timestamp: 0 };
  return new VideoFrame(data, shape as VideoFrameBufferInit);
}

function drawAsDisplayed(
  context: OffscreenCanvasRenderingContext2D,
  image: CanvasImageSource,
  reel: Reel,
) {
  const [{ swap, flipX, flipY }, [width, height]] = [steps(reel.orientation), reel.size];
  context.save();
  if (swap) context.transform(0, 1, 1, 0, 0, 0);
  context.transform(flipX ? -1 : 1, 0, 0, flipY ? -1 : 1, flipX ? width : 0, flipY ? height : 0);
  context.drawImage(image, 0, 0, width, height);
  context.restore();
}

type Clip = { file: Blob; start: number; speed: number };

async function reelOf({ file }: Clip) {
  const reel = await openReel(file).catch(String);
  if (typeof reel === "string") throw new InputError("the video cannot be read");
  return reel;
}

/** Up to the time `end`. `drawings` is asked for each second in turn. */
async function annotate(clips: Clip[], end: number, drawings: (second: number) => Promise<Second>) {
  const reel = await reelOf(clips[0]);
  const shown = displayedSize({
    width: reel.size[0],
    height: reel.size[1],
    orientation: reel.orientation,
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(...shown));
  const [width, height] = shown.map((side) => 2 * Math.ceil((side * scale) / 2));
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "av1"], { width, height });
  if (!codec)
    throw new InputError("this browser cannot write video. Try another, or the command line");

  let written = new Blob();
  const write = ({ position, data }: StreamTargetChunk) => {
    const parts = [written.slice(0, position), data, written.slice(position + data.length)];
    written = new Blob(parts, { type: "video/mp4" });
  };
  const target = new StreamTarget(new WritableStream({ write }), { chunked: true });
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: false }), target });
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d", { alpha: false }) as OffscreenCanvasRenderingContext2D;
  const track = new CanvasSource(canvas, { codec, bitrate: QUALITY_HIGH });
  context.scale(width / shown[0], height / shown[1]);
  output.addVideoTrack(track);
  await output.start();

  let [second, drawn, reached] = [-1, [] as Second, -1];
  for (const clip of clips) {
    const own = clip === clips[0] ? reel : await reelOf(clip);
    const timeOf = (index: number) => clip.start + clip.speed * (own.times[index] ?? own.length);
    for await (const { index, frame } of own.read(0)) {
      const time = timeOf(index);
      if (time > end + 1e-3) break;
      const image = time > reached && (await imageOf(frame));
      if (!image) continue;
      if (Math.floor(time) !== second)
        [second, drawn] = [Math.floor(time), await drawings(Math.floor(time))];
      drawAsDisplayed(context, image, own);
      image.close();
      paint(context, nearest(drawn, time));
      await track.add(time, timeOf(index + 1) - time);
      reached = time;
    }
    own.close();
  }
  await output.finalize();
  return written;
}

export type Annotate = typeof annotate;

expose(annotate);
