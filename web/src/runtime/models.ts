/** Fetches the graphs, and checks each against its release's hash. */

export interface Release {
  metadata: object;
  graph: Uint8Array<ArrayBuffer>;
}

export async function fetchBytes(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url).catch(() => {
    throw new Error("a part of the app is not stored on this device yet. Go online, and try again");
  });
  if (!response.ok) throw new Error(`${url} could not be loaded (${response.status})`);
  return response.arrayBuffer();
}

export async function loadRelease(folder: string, stem: string): Promise<Release> {
  const [graph, text] = await Promise.all(
    ["onnx", "json"].map((kind) => fetchBytes(`${folder}${stem}.${kind}`)),
  );
  return checkedRelease(stem, graph, new TextDecoder().decode(text));
}

export async function checkedRelease(
  stem: string,
  graph: ArrayBuffer,
  text: string,
): Promise<Release> {
  const metadata = JSON.parse(text);
  if (typeof metadata?.version !== "string") throw new Error(`${stem}.json gives no version`);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", graph));
  if (
    Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") !== metadata.sha256
  ) {
    throw new Error(`${stem}.onnx does not match the sha256 in ${stem}.json`);
  }
  return { metadata, graph: new Uint8Array(graph) };
}
