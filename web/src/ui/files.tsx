/** Getting files from the user, and giving them files. */
import type { ComponentChildren } from "preact";

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}

/** The browser moves a large blob to disk as it grows, so the file is never all in memory. */
export async function downloadStream(
  name: string,
  write: (target: WritableStream) => Promise<void>,
) {
  const { readable, writable } = new TransformStream();
  const [content] = await Promise.all([new Response(readable).blob(), write(writable)]);
  download(name, content);
}

interface FileButtonProps {
  children: ComponentChildren;
  onFiles(files: File[]): void;
  class?: string;
  accept?: string;
  kind?: "one" | "many" | "folder" | "camera";
}

export function FileButton({
  children,
  onFiles,
  accept,
  kind = "one",
  class: extra = "",
}: FileButtonProps) {
  return (
    <label class={`button ${extra}`}>
      {children}
      <input
        type="file"
        class="unseen"
        accept={accept}
        multiple={kind === "many"}
        capture={kind === "camera" ? "environment" : undefined}
        {...(kind === "folder" && { webkitdirectory: true })}
        onChange={({ currentTarget: input }) => {
          const files = [...(input.files ?? [])];
          input.value = "";
          if (files.length) onFiles(files);
        }}
      />
    </label>
  );
}

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${count} ${count === 1 ? one : many}`;
