/** Fetches the graphs, and checks each against its release's hash. */

export interface Release {
  metadata: { version: string; sha256?: string };
  /** Or its address. */
  graph: Uint8Array<ArrayBuffer> | string;
}

export function notStored(): never {
  throw new Error("a part of the app is not stored on this device yet. Go online, and try again");
}

export async function fetchBytes(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url).catch(notStored);
  if (!response.ok) throw new Error(`${url} could not be loaded (${response.status})`);
  return response.arrayBuffer();
}

export async function shippedRelease(site: string, stem: string): Promise<Release> {
  const text = new TextDecoder().decode(await fetchBytes(`${site}models/${stem}.json`));
  return { metadata: JSON.parse(text), graph: `${site}models/${stem}.onnx` };
}

export async function checkedGraph(stem: string, { metadata, graph }: Release) {
  const bytes = typeof graph === "string" ? new Uint8Array(await fetchBytes(graph)) : graph;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (hash !== metadata.sha256)
    throw new Error(`${stem}.onnx does not match the sha256 in ${stem}.json`);
  return bytes;
}
