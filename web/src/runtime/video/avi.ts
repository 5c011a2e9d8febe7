/** MJPEG in AVI, as time-lapse and trail cameras write it. No browser plays it. */
import { bytesOf, textOf, viewOf } from "../pictures/source";
import type { Size } from "../views";
import { cannotDecode, type Reel, type Refusal } from "./reel";

const JPEG = /^(mjpg|mjpa|jpeg|avrn|dmb1)$/i;
const HEADER_BYTES = 64;

/** Every chunk, also those in lists. The index is not used, since a file that is cut off has none. */
async function* chunks(file: Blob) {
  for (let at = 0; at + 8 <= file.size; ) {
    const head = await bytesOf(file, at, at + 8 + HEADER_BYTES);
    const [kind, length] = [textOf(head, 0, 4), viewOf(head).getUint32(4, true)];
    // A card that lost power leaves zeros.
    if (!/^[ -~]{4}$/.test(kind)) return;
    const list = kind === "RIFF" || kind === "LIST";
    if (!list) yield { kind, start: at + 8, length, body: head.subarray(8) };
    at += list ? 12 : 8 + length + (length & 1);
  }
}

export async function open(file: Blob): Promise<Reel | Refusal> {
  const frames: { start: number; length: number; slot: number }[] = [];
  let [streams, slots, step, stated, torn] = [0, 0, 0, 0, false];
  let [name, size] = ["", undefined as Size | undefined];
  for await (const { kind, start, length, body } of chunks(file)) {
    const [view, whole] = [viewOf(body), start + length <= file.size];
    if (kind === "strh" && whole) {
      if (!name && textOf(body, 0, 4) === "vids") {
        name = String(streams).padStart(2, "0");
        step = view.getUint32(20, true) / view.getUint32(24, true);
        stated = view.getUint32(32, true);
      }
      streams++;
    } else if (kind === "strf" && whole && name && !size) {
      const codec = textOf(body, 16, 4);
      if (!JPEG.test(codec)) throw cannotDecode(`${codec.replace(/\W/g, "") || "raw"} in AVI`);
      size = [view.getInt32(4, true), Math.abs(view.getInt32(8, true))];
    } else if (kind === `${name}dc` || kind === `${name}db`) {
      torn = !whole;
      // An empty chunk stands for a frame that the camera dropped.
      if (whole && length) frames.push({ start, length, slot: slots });
      slots++;
    }
  }
  if (!size) return streams && !name ? "NO_PICTURES" : "NOT_A_VIDEO";
  if (!frames.length || !Number.isFinite(step)) return "NO_FRAME";
  const times = frames.map(({ slot }) => (slot - frames[0].slot) * step);
  const length = times[times.length - 1] + step;
  return {
    ...{ size, orientation: 1, times, keys: [...times.keys()], torn, tags: {} },
    length,
    duration: stated * step || length,
    async *read(first) {
      for (let index = first; index < frames.length; index++) {
        const { start, length } = frames[index];
        yield { index, frame: file.slice(start, start + length) };
      }
    },
    close() {},
  };
}
