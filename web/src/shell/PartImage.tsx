import { useEffect, useRef, useState } from "preact/hooks";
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

interface Props {
  owner: string;
  name?: string;
  size: Size;
}

/** In an SVG, stretched to `size`, with pixel centres at whole numbers. It loads near the screen. */
export function PartImage({ owner, name = "picture", size }: Props) {
  const [element, [near, setNear]] = [useRef<SVGImageElement>(null), useState(false)];
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setNear(true),
      { rootMargin: "400px" },
    );
    observer.observe(element.current?.ownerSVGElement as Element);
    return () => observer.disconnect();
  }, []);
  return (
    <image
      ref={element}
      href={usePartUrl(near ? owner : "", name)}
      {...{ x: -0.5, y: -0.5, width: size[0], height: size[1] }}
      preserveAspectRatio="none"
    />
  );
}
