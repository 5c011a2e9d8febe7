/** TIFF's LZW. geotiff's own decoder would take minutes over a large scan. */

const [CLEAR, END] = [256, 257];
// Every code stands for bytes that are in the output already.
const starts = new Int32Array(4096);
const lengths = new Int32Array(4096);

/** At most `size` bytes: fewer if the data is damaged. */
export function decodeLzw(input: Uint8Array, size: number): Uint8Array {
  const out = new Uint8Array(size + 4);
  const words = new DataView(out.buffer);
  let written = 0;
  let next = END + 1;
  let width = 9;
  for (let at = 0, bits = 0, count = 0; written < size; ) {
    for (; count < width && at < input.length; count += 8) bits = (bits << 8) | input[at++];
    count -= width;
    const code = (bits >> count) & ((1 << width) - 1);
    if (count < 0 || code === END || code >= next) break;
    if (code === CLEAR) {
      next = END + 1;
      width = 9;
      continue;
    }
    const start = written;
    if (code < CLEAR) out[written++] = code;
    else {
      const end = Math.min(size, written + lengths[code]);
      let from = starts[code];
      if (start - from < 4) while (written < end) out[written++] = out[from++];
      for (; written < end; written += 4, from += 4)
        words.setInt32(written, words.getInt32(from, true), true);
      written = end;
    }
    // The next code is these bytes and the one that will follow them.
    if (next < 4096) {
      starts[next] = start;
      lengths[next++] = written - start + 1;
    }
    if (next === 1 << width && width < 12) width++;
  }
  return out.subarray(0, written);
}
