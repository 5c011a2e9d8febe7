/** The size and name, and a hash of the start, since phones give every photo one name. */
export async function fingerprint(path: string, file: Blob): Promise<string> {
  const start = await file
    .slice(0, 1 << 16)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  const hash = new Uint32Array(await crypto.subtle.digest("SHA-256", start), 0, 2);
  return `${file.size} ${hash.join(" ")} ${path}`;
}
