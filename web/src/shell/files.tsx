/** Getting files from the user, and giving them files. */
import type { ComponentChildren } from "preact";
import { blobOf } from "./store/streams";

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}

export const downloadStream = async (name: string, write: Parameters<typeof blobOf>[0]) =>
  download(name, await blobOf(write));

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
