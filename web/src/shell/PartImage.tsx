import { useEffect, useState } from "preact/hooks";
import type { Size } from "../runtime/views";
import { getPart } from "./store/parts";

/** The address of a JPEG that is stored as a row's part. */
export function usePartUrl(owner: string, name: string): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = getPart(owner, name).then(
      (bytes) => bytes && URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" })),
    );
    made.then(setUrl);
    return () => void made.then((old) => old && URL.revokeObjectURL(old));
  }, [owner, name]);
  return url;
}

/** Inside an SVG, stretched to `size`, with pixel centres at whole numbers. */
export function PartImage({ owner, name, size }: { owner: string; name: string; size: Size }) {
  const url = usePartUrl(owner, name);
  return (
    <image
      href={url}
      x={-0.5}
      y={-0.5}
      width={size[0]}
      height={size[1]}
      preserveAspectRatio="none"
    />
  );
}
