/** An open picture: cuts regions from it, and takes views of them. */
import { blank, borderMean, type Grey, place, type Region, resize, type View } from "../views";
import { asDisplayed, storedRegion } from "./orientation";
import type { Source } from "./source";

/** Gathers a region from the picture's rows as they pass. */
class Cutter {
  readonly grey: Grey;
  private readonly sums: Uint32Array;

  constructor(readonly region: Region) {
    this.grey = blank(region.width / region.reduction, region.height / region.reduction);
    this.sums = new Uint32Array(this.grey.width);
  }

  add(row: Uint8Array, y: number) {
    const { left, top, height, reduction } = this.region;
    const { sums } = this;
    const { width, data } = this.grey;
    if (y < top || y >= top + height) return;
    const start = Math.floor((y - top) / reduction) * width;
    if (reduction === 1) return data.set(row.subarray(left, left + width), start);
    for (let x = 0, at = left; x < width; x++) {
      let sum = 0;
      for (const end = at + reduction; at < end; at += 2) sum += row[at] + row[at + 1];
      sums[x] += sum;
    }
    if ((y - top + 1) % reduction) return;
    const area = reduction * reduction;
    for (let x = 0; x < width; x++) data[start + x] = (sums[x] + area / 2) / area;
    sums.fill(0);
  }
}

const keyOf = ({ left, top, width, height, reduction }: Region) =>
  `${left},${top},${width},${height},${reduction}`;

export class Picture {
  private held?: Uint8Array;
  private readonly regions = new Map<string, Grey>();
  private readonly resized = new Map<string, Grey>();

  constructor(private readonly source: Source) {}

  /** Decodes now, and keeps the pixels. Otherwise each `prepare` decodes the file again. */
  async hold(): Promise<void> {
    const { width, height } = this.source;
    const held = new Uint8Array(width * height);
    let y = 0;
    await this.source.read((row) => held.set(row, y++ * width));
    this.held = held;
  }

  async prepare(regions: Region[]): Promise<void> {
    const { source, held } = this;
    const wanted = regions.filter((region) => !this.regions.has(keyOf(region)));
    const cutters = new Map(wanted.map((r) => [keyOf(r), new Cutter(storedRegion(r, source))]));
    const all = [...cutters.values()];
    if (held) {
      for (const cutter of all) {
        const { top, height } = cutter.region;
        for (let y = top; y < top + height; y++) cutter.add(held.subarray(y * source.width), y);
      }
    } else if (all.length) {
      let y = 0;
      await source.read((row) => {
        for (const cutter of all) cutter.add(row, y);
        y++;
      });
    }
    for (const [key, { grey }] of cutters)
      this.regions.set(key, asDisplayed(grey, source.orientation));
  }

  async take(views: View[]): Promise<Grey[]> {
    await this.prepare(views.map((view) => view.region));
    return views.map((view) => {
      const region = this.regions.get(keyOf(view.region)) as Grey;
      const key = `${keyOf(view.region)},${view.resized}`;
      const resized = this.resized.get(key) ?? resize(region, view.resized);
      this.resized.set(key, resized);
      return place(resized, borderMean(region), view);
    });
  }
}
