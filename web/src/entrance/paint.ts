/** Draws what `beelens/entrance/overlay.py` describes, for the player and the annotated video. */

/** In the frame's pixels. Labels are placed by their top left corner. */
export interface Drawing {
  strokes: { points: number[][]; colour: string; width: number }[];
  labels: { x: number; y: number; text: string; colour: string; size: number }[];
}

/** The frames of one second, by time. */
export type Second = [time: number, drawing: Drawing][];

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

export function paint(context: Context, { strokes, labels }: Drawing): void {
  context.save();
  // Pixel centres are at whole numbers.
  context.translate(0.5, 0.5);
  Object.assign(context, { lineCap: "round", lineJoin: "round", textBaseline: "top" });
  for (const { points, colour, width } of strokes) {
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    // A dark edge keeps a light line visible on a white board.
    Object.assign(context, { strokeStyle: "#0008", lineWidth: 1.8 * width }).stroke();
    Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke();
  }
  for (const { x, y, text, colour, size } of labels) {
    context.font = `600 ${size}px system-ui, sans-serif`;
    Object.assign(context, { strokeStyle: "#000", lineWidth: size / 5 }).strokeText(text, x, y);
    Object.assign(context, { fillStyle: colour }).fillText(text, x, y);
  }
  context.restore();
}

export const nearest = (second: Second, time: number): Drawing =>
  second.reduce((best, next) =>
    Math.abs(next[0] - time) < Math.abs(best[0] - time) ? next : best,
  )[1];

/** Clears a canvas that lies over a picture of that width, and draws on it sharply. */
export function repaint(canvas: HTMLCanvasElement, pictureWidth: number, drawing: Drawing): void {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
    Math.round(side * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.reset();
  context.scale(width / pictureWidth, width / pictureWidth);
  paint(context, drawing);
}
