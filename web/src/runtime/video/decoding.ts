/** MP4, MOV, WebM, MKV and transport streams, through mediabunny and the browser's decoders. */
import {
  BlobSource,
  type EncodedPacket,
  EncodedPacketSink,
  Input,
  type InputVideoTrack,
  MATROSKA,
  MP4,
  MPEG_TS,
  QTFF,
  VideoSampleSink,
  WEBM,
} from "mediabunny";
import { bytesOf, textOf, viewOf } from "../pictures/source";
import { copyOut, needWebCodecs, orientationOf } from "../raw";
import { cannotDecode, countBelow, type Reel, type Refusal } from "./reel";

const CODECS: Record<string, string> = { avc: "H.264", hevc: "HEVC (H.265)" };
const JPEG = /^(jpeg|mjpa|V_MJPEG)$/;
const SECONDS_FROM_1904 = 2_082_844_800;
const APPLE_DATE = "com.apple.quicktime.creationdate";
const CAPTURE_RATE = "com.android.capture.fps";
/** Decoders give times in whole microseconds. */
const ROUNDING = 1e-5;

const inputOf = (file: Blob) =>
  new Input({ source: new BlobSource(file), formats: [MP4, QTFF, WEBM, MATROSKA, MPEG_TS] });

/** Android writes a float's four bytes, and FFmpeg writes it out. */
const floatIn = (tag: unknown) =>
  tag instanceof Uint8Array && tag.length === 4 ? viewOf(tag).getFloat32(0) : tag;

/** From the movie's header, which is all that Android phones fill in, and mediabunny passes over. */
async function creationTime(file: Blob): Promise<string> {
  for (let at = 0, boxes = 0; at + 28 <= file.size && boxes < 20; boxes++) {
    const head = await bytesOf(file, at, at + 28);
    const [view, kind] = [viewOf(head), textOf(head, 4, 4)];
    if (kind === "mvhd") {
      const seconds = head[8] ? view.getUint32(16) : view.getUint32(12);
      return seconds ? new Date((seconds - SECONDS_FROM_1904) * 1000).toISOString() : "";
    }
    const length = view.getUint32(0);
    at += kind === "moov" ? 8 : length === 1 ? Number(view.getBigUint64(8)) : length;
  }
  return "";
}

type Listed = Pick<EncodedPacket, "timestamp" | "duration" | "type">;

/** An MP4 that is cut off still lists all its frames. Gives how many of them it holds. */
async function countHeld(packets: EncodedPacketSink, listed: Listed[]): Promise<number> {
  let [low, high] = [0, listed.length];
  for (let place = high - 1; low < high; place = (low + high) >> 1) {
    if (await packets.getPacket(listed[place].timestamp).catch(() => null)) low = place + 1;
    else high = place;
  }
  return low;
}

/** Reads every timestamp without decoding, so that a frame knows its index after a seek. */
async function survey(packets: EncodedPacketSink) {
  const listed: Listed[] = [];
  try {
    const all = packets.packets(undefined, undefined, { metadataOnly: true });
    for await (const { timestamp, duration, type } of all) {
      // A trimmed file keeps the frames before its start, since later ones are built on them.
      if (timestamp >= 0) listed.push({ timestamp, duration, type });
    }
  } catch {
    // The frames before the damage are still worth having.
  }
  const held = listed.slice(0, await countHeld(packets, listed));
  const stamps = held.map((packet) => packet.timestamp).sort((a, b) => a - b);
  return {
    stamps,
    keys: held.filter(({ type }) => type === "key").map((key) => countBelow(stamps, key.timestamp)),
    end: held.reduce((end, { timestamp, duration }) => Math.max(end, timestamp + duration), 0),
    torn: held.length < listed.length,
  };
}

async function* decodedFrames(
  track: InputVideoTrack,
  stamps: number[],
  keys: number[],
  first: number,
) {
  const colours = await track.getColorSpace();
  for (let next = first; next < stamps.length; ) {
    try {
      for await (const sample of new VideoSampleSink(track).samples(stamps[next] + ROUNDING)) {
        const [index, frame] = [
          countBelow(stamps, sample.timestamp - ROUNDING),
          sample.toVideoFrame(),
        ];
        sample.close();
        if (index < next || index >= stamps.length || sample.timestamp < 0) frame.close();
        else {
          next = index + 1;
          yield { index, frame: await copyOut(frame, 1, colours) };
        }
      }
      return;
    } catch {
      // A decoder gives up at a damaged frame. A new one starts at the next key frame.
      next = keys[countBelow(keys, next + 1)] ?? stamps.length;
    }
  }
}

async function* jpegFrames(packets: EncodedPacketSink, stamps: number[], first: number) {
  const start = await packets.getPacket(stamps[first] + ROUNDING);
  if (!start) return;
  for await (const { timestamp, data } of packets.packets(start)) {
    const frame = new Blob([data as Uint8Array<ArrayBuffer>]);
    yield { index: countBelow(stamps, timestamp - ROUNDING), frame };
  }
}

async function reelOf(file: Blob, input: Input): Promise<Reel | Refusal> {
  const tracks = await input.getTracks().catch(() => []);
  const [track] = tracks.length ? await input.getVideoTracks() : [];
  if (!track) return tracks.length ? "NO_PICTURES" : "NOT_A_VIDEO";
  const [codec, id] = [await track.getCodec(), String(await track.getInternalCodecId())];
  needWebCodecs();
  if (!JPEG.test(id) && !(await track.canDecode())) {
    throw cannotDecode(codec ? (CODECS[codec] ?? codec.toUpperCase()) : id);
  }
  const packets = new EncodedPacketSink(track);
  const { stamps, keys, end, torn } = await survey(packets);
  if (!stamps.length) return "NO_FRAME";
  const [{ raw, date }, stated] = [
    await input.getMetadataTags(),
    await track.getDurationFromMetadata(),
  ];
  const created = (await creationTime(file)) || (raw?.creation_time ?? date?.toISOString());
  return {
    size: [await track.getCodedWidth(), await track.getCodedHeight()],
    orientation: orientationOf(await track.getRotation(), await track.getFlip()),
    times: stamps.map((stamp) => stamp - stamps[0]),
    keys,
    length: end - stamps[0],
    // A recorder that writes as it goes states the length of its first piece, or none.
    duration: Math.max(stated ?? 0, end) - stamps[0],
    torn,
    tags: {
      [APPLE_DATE]: String(raw?.[APPLE_DATE] ?? ""),
      [CAPTURE_RATE]: String(floatIn(raw?.[CAPTURE_RATE])),
      creation_time: String(created),
    },
    read: (first) =>
      JPEG.test(id)
        ? jpegFrames(packets, stamps, first)
        : decodedFrames(track, stamps, keys, first),
    close: () => input.dispose(),
  };
}

export async function open(file: Blob): Promise<Reel | Refusal> {
  const input = inputOf(file);
  let reel: Reel | Refusal | undefined;
  try {
    reel = await reelOf(file, input);
    return reel;
  } finally {
    if (typeof reel !== "object") input.dispose();
  }
}
