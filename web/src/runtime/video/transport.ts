/** Transport streams, which may have been joined with `cat`, so that their timestamps begin anew. */
import { bytesOf, viewOf } from "../pictures/source";
import { open as openWhole } from "./decoding";
import type { Reel, Refusal } from "./reel";

const PACKETS_AT_ONCE = 1 << 14;
/** As `_LONGEST_PAUSE_SECONDS` in `beelens/native/video.py`, in a stream's ticks. */
const LONGEST_PAUSE = 3600 * 90_000;
const OVERFLOW = 2 ** 33;

/** When the frame that this packet begins is decoded, if it begins one. */
function stampOf(packet: Uint8Array): number | undefined {
  const at = packet[3] & 0x20 ? 5 + packet[4] : 4;
  if (!(packet[1] & 0x40) || at + 19 > packet.length) return;
  const head = viewOf(packet.subarray(at));
  if (head.getUint32(0) >> 4 !== 0x1e || !(head.getUint8(7) & 0x80)) return;
  const field = head.getUint8(7) & 0x40 ? 14 : 9;
  const high = (head.getUint8(field) >> 1) & 7;
  const [middle, low] = [head.getUint16(field + 1) >> 1, head.getUint16(field + 3) >> 1];
  return (high * 2 ** 15 + middle) * 2 ** 15 + low;
}

/** The files that it was joined from. A camcorder puts `lead` bytes before each packet. */
async function pieces(file: Blob, lead: number): Promise<Blob[]> {
  const [cuts, size] = [[0], 188 + lead];
  let [table, last] = [0, undefined as number | undefined];
  for (let block = 0; block < file.size; block += size * PACKETS_AT_ONCE) {
    const bytes = await bytesOf(file, block, block + size * PACKETS_AT_ONCE);
    for (let at = 0; at + size <= bytes.length; at += size) {
      const packet = bytes.subarray(at + lead, at + size);
      // Each file begins with the table of its programmes.
      if (!(packet[1] & 31) && !packet[2]) table = block + at;
      const stamp = packet[0] === 0x47 ? stampOf(packet) : undefined;
      if (stamp === undefined) continue;
      const pause = (stamp - (last ?? stamp) + OVERFLOW) % OVERFLOW;
      if (pause >= LONGEST_PAUSE && table > cuts[cuts.length - 1]) cuts.push(table);
      last = stamp;
    }
  }
  return cuts.map((cut, place) => file.slice(cut, cuts[place + 1]));
}

function joined(before: Reel, after: Reel): Reel {
  const [count, length] = [before.times.length, before.length + after.length];
  return {
    ...{ ...before, length, duration: length, torn: after.torn },
    times: before.times.concat(after.times.map((time) => before.length + time)),
    keys: before.keys.concat(after.keys.map((key) => count + key)),
    async *read(first) {
      if (first < count) yield* before.read(first);
      for await (const { index, frame } of after.read(Math.max(0, first - count))) {
        yield { index: count + index, frame };
      }
    },
    close() {
      before.close();
      after.close();
    },
  };
}

export async function open(file: Blob, lead: number): Promise<Reel | Refusal> {
  const opened = await Promise.all((await pieces(file, lead)).map(openWhole));
  const reels = opened.filter((reel) => typeof reel !== "string");
  return reels.length ? reels.reduce(joined) : opened[0];
}
