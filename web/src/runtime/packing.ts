/** Values cross to Python as JSON, with their byte strings beside it. See `beelens/browser/bridge.py`. */

export type Packed = [json: string, attached: Uint8Array[]];

export function pack(value: unknown): Packed {
  const attached: Uint8Array[] = [];
  const json = JSON.stringify(value ?? null, (_, item) => {
    const bytes = item instanceof ArrayBuffer ? new Uint8Array(item) : item;
    return bytes instanceof Uint8Array ? { $bytes: attached.push(bytes) - 1 } : item;
  });
  return [json, attached];
}

/** Python's `bytes` become `Uint8Array`s. */
export function unpack([json, attached]: Packed) {
  if (!attached.length) return JSON.parse(json);
  return JSON.parse(json, (_, item) => (item?.$bytes === undefined ? item : attached[item.$bytes]));
}
