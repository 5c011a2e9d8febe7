/** H.264 that mediabunny does not read: a Raspberry Pi's raw stream, and FLV. */
import { bytesOf, viewOf } from "../pictures/source";
import { copyOut, needWebCodecs, type Raw } from "../raw";
import { cannotDecode, countBelow, type Reel, type Refusal } from "./reel";

/** A frame's bytes in the file, in the order of decoding. */
interface Unit {
  start: number;
  end: number;
  key: boolean;
  time: number;
}

/** As `RAW_FPS` in `beelens/media/footage.py`, which finds the true rate. */
const RAW_FPS = 30;
const BLOCK_BYTES = 1 << 22;
const QUEUED = 3;
const [SLICE, KEY_SLICE, SEQUENCE_SET, DELIMITER] = [1, 5, 7, 9];
const [FLV_VIDEO, FLV_H264] = [9, 7];

/** From a key frame on, until the end or damage. Each frame is copied at once, or decoders stall. */
async function* decode(file: Blob, units: Unit[], config: VideoDecoderConfig, sets: Blob) {
  const ready: Promise<Raw>[] = [];
  let wake = () => {};
  const decoder = new VideoDecoder({
    output: (frame) => ready.push(copyOut(frame, 1, {})),
    error: () => wake(),
  });
  decoder.ondequeue = () => wake();
  try {
    decoder.configure(config);
    for (const { start, end, key, time } of units) {
      const data = await new Blob([key ? sets : "", file.slice(start, end)]).arrayBuffer();
      const type = key ? "key" : "delta";
      decoder.decode(new EncodedVideoChunk({ type, timestamp: Math.round(time * 1e6), data }));
      while (decoder.decodeQueueSize > QUEUED) await new Promise<void>((then) => (wake = then));
      yield* ready.splice(0);
    }
    await decoder.flush();
  } catch {
    // A decoder gives up at a damaged frame.
  } finally {
    if (decoder.state !== "closed") decoder.close();
  }
  yield* ready;
}

/** `profile` is the three bytes that name the codec. `sets` go before each key frame. */
async function reelOf(
  file: Blob,
  listed: Unit[],
  profile: Uint8Array,
  { description, sets = new Blob() }: { description?: Uint8Array; sets?: Blob },
): Promise<Reel | Refusal> {
  const units = listed.slice(listed.findIndex((unit) => unit.key));
  const keys = [...units.keys()].filter((index) => units[index].key);
  if (!keys.length) return "NO_FRAME";
  const digits = [...profile].map((byte) => byte.toString(16).padStart(2, "0"));
  const config = { codec: `avc1.${digits.join("")}`, description };
  needWebCodecs();
  if (!(await VideoDecoder.isConfigSupported(config)).supported) throw cannotDecode("H.264");

  async function* read(first: number) {
    for (let key = countBelow(keys, first + 1) - 1; key < keys.length; ) {
      let index = keys[key];
      for await (const frame of decode(file, units.slice(index), config, sets)) {
        if (index++ >= first) yield { index: index - 1, frame };
      }
      key = Math.max(key + 1, countBelow(keys, index));
    }
  }

  const times = units.map(({ time }) => time - units[0].time).sort((a, b) => a - b);
  const length = 2 * times[times.length - 1] - (times.at(-2) ?? -1 / RAW_FPS);
  const torn = units[units.length - 1].end > file.size;
  for await (const { frame } of read(0)) {
    const stated = { times, keys, length, duration: length, torn, tags: {}, raw: !description };
    return { size: [frame.width, frame.height], orientation: 1, ...stated, read, close() {} };
  }
  return "NO_FRAME";
}

export async function openRaw(file: Blob): Promise<Reel | Refusal> {
  const units: Unit[] = [];
  let [sequence, firstSlice, inPicture] = [-1, -1, true];
  for (let block = 0; block < file.size; block += BLOCK_BYTES) {
    const bytes = await bytesOf(file, block, block + BLOCK_BYTES + 4);
    // Each part of the stream begins with 0 0 1 and its kind.
    for (let at = bytes.indexOf(1, 2); at > 0; at = bytes.indexOf(1, at + 1)) {
      if (at >= BLOCK_BYTES + 2 || bytes[at - 1] || bytes[at - 2]) continue;
      const [start, kind] = [block + at - 2, bytes[at + 1] & 31];
      const slice = kind === SLICE || kind === KEY_SLICE;
      if (inPicture && (slice ? bytes[at + 2] & 128 : kind > KEY_SLICE && kind <= DELIMITER)) {
        if (units.length) units[units.length - 1].end = start;
        units.push({ start, end: file.size, key: false, time: units.length / RAW_FPS });
        inPicture = false;
      }
      if (kind === SEQUENCE_SET && sequence < 0) sequence = start;
      if (!slice || !units.length) continue;
      if (sequence >= 0 && firstSlice < 0) firstSlice = start;
      units[units.length - 1].key = kind === KEY_SLICE;
      inPicture = true;
    }
  }
  if (firstSlice < 0) return "NOT_A_VIDEO";
  const profile = await bytesOf(file, sequence + 4, sequence + 7);
  const whole = inPicture ? units : units.slice(0, -1);
  return reelOf(file, whole, profile, { sets: file.slice(sequence, firstSlice) });
}

export async function openFlv(file: Blob): Promise<Reel | Refusal> {
  const units: Unit[] = [];
  let description: Uint8Array | undefined;
  for (let at = 13; at + 16 <= file.size; ) {
    const tag = viewOf(await bytesOf(file, at, at + 16));
    const [start, end] = [at + 16, at + 11 + (tag.getUint32(0) & 0xffffff)];
    at = end + 4;
    if (tag.getUint8(0) !== FLV_VIDEO) continue;
    if ((tag.getUint8(11) & 15) !== FLV_H264) throw cannotDecode("an old codec in FLV");
    const decoded = (tag.getUint32(4) >>> 8) + tag.getUint8(7) * 2 ** 24;
    const time = (decoded + ((tag.getInt32(12) << 8) >> 8)) / 1000;
    if (tag.getUint8(12) === 0) description ??= await bytesOf(file, start, end);
    if (tag.getUint8(12) === 1) units.push({ start, end, key: tag.getUint8(11) >> 4 === 1, time });
  }
  if (!description) return "NO_PICTURES";
  return reelOf(file, units, description.subarray(1, 4), { description });
}
