/** How large a picture this device can take, judged from the file's header. */
import { InputError } from "../errors";

/** Python's limits, which it gives each pixel worker at the start. */
export const mostPixels = { grey: 0, colour: 0 };
/** What the page, Python and the models take before any picture is open. */
const RUNTIME_BYTES = 450e6;
/** A4 at 1200 dpi is 139 million. Larger scans are decoded again for their crops instead. */
const MAX_HELD_PIXELS = 160e6;

export const deviceGigabytes = () => navigator.deviceMemory ?? 4;

/** A tab that takes more than half of the device's memory is liable to be killed. */
export const memoryBudget = () => Math.max(64e6, deviceGigabytes() * 2 ** 29 - RUNTIME_BYTES);

/** Whether to keep all of the grey pixels, and the bytes that the open picture will take. */
export function checkSize(pixels: number, workingBytes: number): { hold: boolean; bytes: number } {
  const millions = Math.floor(pixels / 1e6);
  if (pixels > mostPixels.grey) {
    throw new InputError(
      `it has ${millions} million pixels, and the limit is ${mostPixels.grey / 1e6}. Scan a smaller area`,
    );
  }
  // The overview and the crops come to about a quarter of the pixels.
  const least = workingBytes + pixels / 4;
  if (least > memoryBudget()) {
    throw new InputError(
      `this device has too little memory for its ${millions} million pixels. Scan at 1200 dpi or a smaller area, or use a computer`,
    );
  }
  const hold = pixels <= MAX_HELD_PIXELS && least + pixels <= memoryBudget();
  return { hold, bytes: least + (hold ? pixels : 0) };
}
