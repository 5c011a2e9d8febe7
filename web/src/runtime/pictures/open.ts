/** Picks the decoder by a file's first bytes, since names often lie. */
import { damaged, Refused } from "../errors";
import * as jpeg from "./jpeg";
import { decodedByBrowser } from "./native";
import * as png from "./png";
import { bytesOf, type Source, textOf, viewOf } from "./source";

async function bySignature(file: Blob): Promise<Source> {
  const head = await bytesOf(file, 0, 32);
  const starts = (...texts: string[]) =>
    texts.some((text) => textOf(head, 0, text.length) === text);
  if (!head.length) throw new Refused("media.empty");
  if (starts("\xff\xd8\xff")) return jpeg.open(file);
  if (starts("\x89PNG")) return png.open(file);
  if (starts("II*\0", "MM\0*", "II+\0", "MM\0+")) return (await import("./tiff")).open(file);
  if (textOf(head, 4, 4) === "ftyp") return (await import("./heic")).open(file);
  if (starts("RIFF") && textOf(head, 8, 4) === "WEBP") return decodedByBrowser(file);
  if (starts("BM") && head.length > 26) {
    const view = viewOf(head);
    return decodedByBrowser(file, Math.abs(view.getInt32(18, true) * view.getInt32(22, true)));
  }
  throw new Refused("core.not-a-picture");
}

export async function openSource(file: Blob): Promise<Source> {
  const source = await bySignature(file);
  if (!(source.width > 0 && source.height > 0)) throw damaged("it has no pixels");
  return source;
}
