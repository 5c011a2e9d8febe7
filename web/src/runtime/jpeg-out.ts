/** Views as JPEGs to keep. A canvas will do here, since nothing is measured from them. */
import type { Grey } from "./views";

const QUALITY = 0.85;
const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { willReadFrequently: true, alpha: false });
let image = new ImageData(1, 1);

/** One plane is grey, and three are red, green and blue. */
export async function toJpeg(planes: Grey[]): Promise<ArrayBuffer> {
  const { width, height } = planes[0];
  const [red, green = red, blue = red] = planes.map((plane) => plane.data);
  // A sheet's crops are all one size, so they share the buffers.
  if (image.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    Object.assign(canvas, { width, height });
  }
  const rgba = new Int32Array(image.data.buffer);
  for (let i = 0; i < red.length; i++)
    rgba[i] = 0xff000000 | (blue[i] << 16) | (green[i] << 8) | red[i];
  context?.putImageData(image, 0, 0);
  return (await canvas.convertToBlob({ type: "image/jpeg", quality: QUALITY })).arrayBuffer();
}
