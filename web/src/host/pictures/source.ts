/** What every decoder provides. None goes through a canvas, which alters and caps pixels. */
export interface Source {
  /** As stored, before `orientation`. */
  width: number;
  height: number;
  /** EXIF's 1 to 8. */
  orientation: number;
  /** The memory that decoding takes, besides the rows that it hands over. */
  workingBytes: number;
  /** Decodes from the top. A row of grey is valid only during its call. */
  read(row: (grey: Uint8Array) => void): Promise<void>;
}

export const bytesOf = async (blob: Blob, start = 0, end = blob.size) =>
  new Uint8Array(await blob.slice(start, end).arrayBuffer());

export const viewOf = (bytes: Uint8Array) =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

export const textOf = (bytes: Uint8Array, start: number, length: number) =>
  String.fromCharCode(...bytes.subarray(start, start + length));
