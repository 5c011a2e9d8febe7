import type { ComponentChildren } from "preact";
import type { Result } from "../runtime/engine";
import { toImage } from "../shell/affine";
import { PartImage } from "../shell/PartImage";
import type { Image, Point, WingRecord, WingRow } from "../shell/store/schema";

export type Description = Result<"wings.app.calls.describe">[number];

/** By a wing's verdict or status: a sign, so that colour is never alone, and words. */
const STATES = {
  ok: ["✓", "Good"],
  confirmed: ["✓", "Confirmed"],
  review: ["?", "Needs a look"],
  rejected: ["✕", "Rejected"],
  excluded: ["✕", "Excluded"],
};
export const stateOf = (record: WingRecord) => record.verdict ?? record.status;
export const signOf = (record: WingRecord) => STATES[stateOf(record)][0];
export const titleOf = (record: WingRecord) => `${record.file}, wing ${record.number}`;

export function Badge({ record }: { record: WingRecord }) {
  const [sign, words] = STATES[stateOf(record)];
  const origin = { measured: "", imported: ", imported", table: ", another method" }[record.origin];
  return (
    <span class={`badge ${stateOf(record)}`}>
      <span aria-hidden="true">{sign}</span> {words}
      {origin}
    </span>
  );
}

/** In the crop's pixels, and null where missing. */
export function pointsOn(crop: Image, { landmarks }: WingRecord): (Point | null)[] {
  const place = toImage(crop.toPicture);
  return landmarks.map(([x, y]) => (x === null || y === null ? null : place([x, y])));
}

interface Props {
  wing: WingRow;
  description?: Description;
  children?: ComponentChildren;
}

export function WingCard({ wing: { id, crop, record }, description, children }: Props) {
  const dots =
    crop && record.status !== "rejected"
      ? pointsOn(crop, record).map((point) => (point ? `M${point}h0` : ""))
      : [];
  const [cubital, hantel, , shift] = description?.indices.map(([, value]) => value) ?? [];
  return (
    <li class="card wing-card">
      <a href={`#/wing/${id}`}>
        {crop && (
          <svg viewBox={`0 0 ${crop.size.join(" ")}`} aria-hidden="true">
            <PartImage owner={id} size={crop.size} />
            <path class="dots" d={dots.join("")} />
          </svg>
        )}
        <span class="title">
          Wing {record.number} <small>of {record.file}</small>
        </span>
        <span class="soft">
          {description ? `Cubital ${cubital} · Hantel ${hantel} · ${shift}°` : "…"}
        </span>
      </a>
      <div class="row spread">
        <Badge record={record} />
        {children}
      </div>
    </li>
  );
}
