/** An open colour picture or frame. Its views are the grey ones of each of its planes. */
import type { Raw } from "../raw";
import { type Grey, resize, type Size, type View } from "../views";
import { decoded, developed } from "./colour";
import { displayedSize } from "./orientation";
import { Picture } from "./picture";

/** A frame's `size` is the video's, as stored. A frame of another size is stretched to it. */
export type Origin = { file: Blob } | { frame: Raw | Blob; size: Size; orientation: number };

export class Scene {
  readonly size: Size;
  private readonly pictures: Picture[];

  constructor(planes: Grey[], orientation: number) {
    this.size = displayedSize({ ...planes[0], orientation });
    this.pictures = planes.map((plane) => Picture.of(plane, orientation));
  }

  static async of(origin: Origin): Promise<Scene> {
    if ("file" in origin) {
      const { planes, orientation } = await decoded(origin.file);
      return new Scene(planes, orientation);
    }
    const { frame, size, orientation } = origin;
    const planes = frame instanceof Blob ? (await decoded(frame)).planes : developed(frame);
    return new Scene(
      planes.map((plane) => resize(plane, size)),
      orientation,
    );
  }

  async take(view: View): Promise<Grey[]> {
    return (await Promise.all(this.pictures.map((picture) => picture.take([view])))).flat();
  }
}
