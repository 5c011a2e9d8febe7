/** How large a picture this device can take, judged from the file's header. */
import { Refused } from "../errors";

/** Python's limits, which it gives each pixel worker at the start. */
export const mostPixels = { grey: 0, colour: 0 };
/** What the page, Python and the models take before any picture is open. */
const RUNTIME_BYTES = 450e6;
/** A4 at 1200 dpi is 139 million. Larger scans are decoded again for their crops instead. */
const MAX_HELD_PIXELS = 160e6;

export const deviceGigabytes = () => navigator.deviceMemory ?? 4;

/** A tab that takes more than half of the device's memory is liable to be killed. */
export const memoryBudget = () => Math.max(64e6, deviceGigabytes() * 2 ** 29 - RUNTIME_BYTES);

export function checkPixels(pixels: number, kind: keyof typeof mostPixels): void {
  const [millions, limit] = [Math.floor(pixels / 1e6), mostPixels[kind] / 1e6];
  const advice = { code: kind === "grey" ? "core.scan-smaller" : "core.save-smaller", values: {} };
  if (pixels > mostPixels[kind])
    throw new Refused("core.too-many-pixels", { millions, limit, advice });
}

/** Whether to keep all of the grey pixels, and the bytes that the open picture will take. */
export function checkSize(pixels: number, workingBytes: number): { hold: boolean; bytes: number } {
  checkPixels(pixels, "grey");
  // The overview and the crops come to about a quarter of the pixels.
  const least = workingBytes + pixels / 4;
  if (least > memoryBudget())
    throw new Refused("core.little-memory", { millions: Math.floor(pixels / 1e6) });
  const hold = pixels <= MAX_HELD_PIXELS && least + pixels <= memoryBudget();
  return { hold, bytes: least + (hold ? pixels : 0) };
}
