import { useEffect, useRef, useState } from "preact/hooks";
import { db } from "../shell/store/db";
import type { Image } from "../shell/store/schema";

/** A kept JPEG inside an SVG, with pixel centres at whole numbers. It loads when it nears the screen. */
export function StoredImage({ id, image }: { id: string; image: Image }) {
  const element = useRef<SVGImageElement>(null);
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const observer = new IntersectionObserver(
      async (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        const row = await db.images.get(id);
        if (row) setUrl(URL.createObjectURL(new Blob([row.jpeg], { type: "image/jpeg" })));
      },
      { rootMargin: "400px" },
    );
    observer.observe(element.current?.ownerSVGElement as Element);
    return () => observer.disconnect();
  }, [id]);
  useEffect(() => () => void (url && URL.revokeObjectURL(url)), [url]);
  return (
    <image
      ref={element}
      href={url}
      x={-0.5}
      y={-0.5}
      width={image.size[0]}
      height={image.size[1]}
    />
  );
}
