/** An iPhone's HEIC. libheif applies its rotation. */
import load from "libheif-js/libheif-wasm/libheif-bundle.mjs";
import { damaged } from "../errors";
import { eachRow } from "./grey";
import { bytesOf, type Source } from "./source";

// One decoder frees its last file when it is given the next.
const decoder = new (load().HeifDecoder)();
let queue: Promise<unknown> = Promise.resolve();

type Image = ReturnType<typeof decoder.decode>[number];

function withImage<T>(file: Blob, use: (image: Image) => T | Promise<T>): Promise<T> {
  const result = queue.then(async () => {
    const images = decoder.decode(await bytesOf(file));
    try {
      if (!images.length) throw damaged("no HEIC picture in it");
      return await use(images[0]);
    } finally {
      for (const image of images) image.free();
    }
  });
  queue = result.catch(() => {});
  return result;
}

export async function open(file: Blob): Promise<Source> {
  const size = await withImage(file, (image) => ({
    width: image.get_width(),
    height: image.get_height(),
  }));
  const read: Source["read"] = (row, inColour) =>
    withImage(file, async (image) => {
      const target = new ImageData(size.width, size.height);
      const decoded = await new Promise((done) => image.display(target, done));
      if (!decoded) throw damaged("the HEIC picture does not decode");
      const layout = { depth: 8, channels: 4, colour: [0, 1, 2] as [0, 1, 2], alpha: 3 };
      eachRow(new Uint8Array(target.data.buffer), size, layout, row, inColour);
    });
  return { ...size, orientation: 1, workingBytes: 10 * size.width * size.height, read };
}
