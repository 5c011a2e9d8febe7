/** The editor, the magnifier and the indices of one wing, which follow a landmark as it moves. */
import { useEffect, useState } from "preact/hooks";
import { call } from "../runtime/engine";
import { toPicture } from "../shell/affine";
import { useAnswer } from "../shell/hooks";
import { db } from "../shell/store/db";
import type { Point, WingRecord, WingRow } from "../shell/store/schema";
import { setLandmarks } from "./edits";
import { LandmarkEditor, Magnifier } from "./LandmarkEditor";
import { pointsOn } from "./WingCard";

type Place = WingRecord["landmarks"][number];

export function Corrections({ wing }: { wing: WingRow }) {
  const { id, crop, original } = wing;
  const [selected, select] = useState(() =>
    wing.record.doubts.indexOf(Math.max(...wing.record.doubts)),
  );
  /** Where a landmark is, until the database says so too. */
  const [moving, setMoving] = useState<{ index: number; place: Place } | null>(null);
  const record = moving
    ? { ...wing.record, landmarks: wing.record.landmarks.with(moving.index, moving.place) }
    : wing.record;
  const description = useAnswer(
    () => call("wings.app.calls.describe", { wings: [record] }),
    [wing, moving],
  )?.[0];
  useEffect(
    () =>
      setMoving((now) =>
        now && `${wing.record.landmarks[now.index]}` === `${now.place}` ? null : now,
      ),
    [wing],
  );

  const indices = (
    <dl class="indices">
      {description?.indices.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
  if (!crop)
    return (
      <div class="card">
        {indices}
        <p class="soft">This wing came without a picture.</p>
      </div>
    );

  const points = pointsOn(crop, record);
  const point = points[selected];
  const save = (index: number, place: Place) =>
    setLandmarks(wing, new Map([[index, place]])).then(async () => {
      // If it could not be saved, the landmark goes back.
      if (`${(await db.wings.get(id))?.record.landmarks[index]}` !== `${place}`)
        setMoving((now) => (now?.place === place ? null : now));
    });

  const move = (index: number, to: Point, done: boolean) => {
    const place = toPicture(crop.toPicture)(to);
    setMoving({ index, place });
    if (done) save(index, place);
  };

  async function restore() {
    const typical = await call("wings.app.calls.expected", { wing: record });
    if (original[selected][0] !== null) save(selected, original[selected]);
    else if (typical) save(selected, typical[selected]);
  }

  return (
    <>
      <LandmarkEditor
        id={id}
        crop={crop}
        points={points}
        doubtful={description?.doubtful ?? []}
        selected={selected}
        onSelect={select}
        onMove={move}
      />
      <div class="card corrections">
        {point ? (
          <Magnifier id={id} crop={crop} point={point} />
        ) : (
          <p class="magnifier soft">Missing</p>
        )}
        {indices}
        <div class="row">
          <label class="inline">
            Landmark
            <select
              value={selected}
              onChange={(event) => select(Number(event.currentTarget.value))}
            >
              {points.map((each, index) => (
                <option key={index} value={index}>
                  {index + 1} {each ? "" : "(missing)"}
                </option>
              ))}
            </select>
          </label>
          <button type="button" onClick={() => (point ? save(selected, [null, null]) : restore())}>
            {point ? "Mark as missing" : "Place it"}
          </button>
          <button
            type="button"
            disabled={!record.corrected}
            onClick={() => setLandmarks(wing, new Map(original.entries()))}
          >
            Reset all
          </button>
        </div>
      </div>
    </>
  );
}
