/** A picture to zoom and pan by wheel, pinch, drag, buttons or keys. Its children are SVG in its pixels. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Size } from "../runtime/views";
import { useKeys } from "./hooks";
import type { Point } from "./store/schema";

const MAX_ZOOM = 16;
const TAP_SLOP = 6;
const NARROW = 640;

export function pointerAt(svg: SVGSVGElement, { clientX, clientY }: MouseEvent): Point {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  return [x, y];
}

interface Props {
  size: Size;
  label: string;
  /** Where to start on a narrow screen. */
  closeUp?: { x: number; y: number; zoom: number };
  /** A place to keep in view. */
  follow?: Point;
  onTap?(at: Point): void;
  /** `unit` is one screen pixel in the picture's pixels. */
  children(unit: number): ComponentChildren;
}

export function Stage({ size: [width, height], label, closeUp, follow, onTap, children }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const [view, setView] = useState(
    (innerWidth < NARROW && closeUp) || { x: width / 2, y: height / 2, zoom: 1 },
  );
  const [shown, setShown] = useState<Size>([width, height]);
  const pointers = useRef(new Map<number, Point>()).current;
  const travel = useRef(0);
  const measured = useRef(false);
  const fit = Math.max(width / shown[0], height / shown[1]);
  const unit = fit / view.zoom;

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      measured.current = true;
      setShown([contentRect.width || 1, contentRect.height || 1]);
    });
    observer.observe(svg.current as Element);
    return () => observer.disconnect();
  }, []);

  /** Zooms about a place in the picture, and shifts by screen pixels. */
  const move = (factor: number, about?: Point, [dx, dy]: Point = [0, 0]) =>
    setView((old) => {
      const zoom = Math.min(Math.max(old.zoom * factor, 1), MAX_ZOOM);
      const axis = (now: number, anchor: number, shift: number, whole: number, screen: number) => {
        const half = Math.min(whole, (screen * fit) / zoom) / 2;
        const wanted = anchor + ((now - anchor) * old.zoom - shift * fit) / zoom;
        return Math.min(Math.max(wanted, half), whole - half);
      };
      const [x, y] = about ?? [old.x, old.y];
      return {
        zoom,
        x: axis(old.x, x, dx, width, shown[0]),
        y: axis(old.y, y, dy, height, shown[1]),
      };
    });

  useLayoutEffect(() => {
    // At the start the screen's size is not known yet, and the view shows all places anyway.
    if (!measured.current) return;
    const [dx, dy] = follow ? [(view.x - follow[0]) / unit, (view.y - follow[1]) / unit] : [0, 0];
    if (Math.abs(dx) > shown[0] / 2 || Math.abs(dy) > shown[1] / 2) move(1, undefined, [dx, dy]);
  }, [follow?.[0], follow?.[1]]);

  const [zoomIn, zoomOut] = [() => move(1.6, follow), () => move(1 / 1.6)];
  useKeys({ "+": zoomIn, "=": zoomIn, "-": zoomOut });

  function dragged(event: PointerEvent) {
    const [before, now] = [pointers.get(event.pointerId), [event.clientX, event.clientY] as Point];
    if (!before) return;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const reach = ([x, y]: Point) => (other ? Math.hypot(x - other[0], y - other[1]) || 1 : 1);
    const shift: Point = [
      (now[0] - before[0]) / pointers.size,
      (now[1] - before[1]) / pointers.size,
    ];
    pointers.set(event.pointerId, now);
    travel.current += other ? TAP_SLOP : Math.hypot(...shift);
    move(reach(now) / reach(before), pointerAt(svg.current as SVGSVGElement, event), shift);
  }

  const box = [
    view.x - (shown[0] * unit) / 2,
    view.y - (shown[1] * unit) / 2,
    shown[0] * unit,
    shown[1] * unit,
  ];
  return (
    <div class="stage">
      {/* biome-ignore lint/a11y/useSemanticElements: SVG has no such element */}
      <svg
        ref={svg}
        role="group"
        aria-label={label}
        viewBox={box.join(" ")}
        style={{ aspectRatio: `${width} / ${height}` }}
        onWheel={(event) => {
          event.preventDefault();
          move(Math.exp(-event.deltaY / 400), pointerAt(event.currentTarget, event));
        }}
        onPointerDown={(event) => {
          if (!pointers.size) travel.current = 0;
          pointers.set(event.pointerId, [event.clientX, event.clientY]);
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={dragged}
        onPointerUp={(event) => {
          if (pointers.delete(event.pointerId) && travel.current < TAP_SLOP)
            onTap?.(pointerAt(event.currentTarget, event));
        }}
        onPointerCancel={(event) => pointers.delete(event.pointerId)}
      >
        {children(unit)}
      </svg>
      <div class="zoom">
        <button type="button" aria-label="Zoom out" onClick={zoomOut}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={zoomIn}>
          +
        </button>
      </div>
    </div>
  );
}
