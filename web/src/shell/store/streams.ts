/** The browser moves a large blob to disk as it grows, so the file is never all in memory. */
export async function blobOf(write: (target: WritableStream) => Promise<void>): Promise<Blob> {
  const { readable, writable } = new TransformStream();
  const [content] = await Promise.all([new Response(readable).blob(), write(writable)]);
  return content;
}
