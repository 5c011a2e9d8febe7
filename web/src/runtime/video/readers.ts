import { asInputError, Refused } from "../errors";
import { bytesOf, textOf } from "../pictures/source";
import { cannotDecode, type Reel, type Refusal } from "./reel";

/** By what the file begins with. Each reader is loaded when it is first needed. */
async function reelOf(file: Blob): Promise<Reel | Refusal> {
  const head = await bytesOf(file, 0, 200);
  if (!head.length) throw new Refused("media.empty");
  const [text, code] = [textOf(head, 0, 12), head.subarray(0, 5).join(" ")];
  if (/^RIFF.{4}AVI /s.test(text)) return (await import("./avi")).open(file);
  if (text.startsWith("FLV")) return (await import("./h264")).openFlv(file);
  if (code.startsWith("0 0 1 186")) throw cannotDecode("MPEG-1 or MPEG-2");
  if (code.startsWith("48 38 178 117")) throw cannotDecode("Windows Media");
  if (/^(0 ){2,3}1 /.test(code) && !text.includes("ftyp")) {
    return (await import("./h264")).openRaw(file);
  }
  const lead = [0, 4].find((at) => head[at] === 0x47 && head[2 * at + 188] === 0x47);
  if (lead !== undefined) return (await import("./transport")).open(file, lead);
  return (await import("./decoding")).open(file);
}

export const openReel = (file: Blob) =>
  reelOf(file).catch((error) => Promise.reject(asInputError(error)));
