/** The visits, each as a strip of crops. */

import { counted } from "../shell/files";
import { usePartUrl } from "../shell/PartImage";
import { numbered } from "../shell/store/parts";
import type { Reviewing, View, Visit } from "./reviewing";

const [LISTED, CROPS] = [4, 10];
const WORDS: Record<Visit["status"], string> = {
  found: "To review",
  unsure: "? Unsure",
  confirmed: "✓ Confirmed",
  added: "✓ Added",
  "not a bee": "✗ Not a bee",
  "no visit": "✗ Fly-by",
};

function Picture({
  owner,
  crop: [, sheet, place],
  view,
}: {
  owner: string;
  crop: Visit["crops"][number];
  view: View;
}) {
  const url = usePartUrl(owner, numbered("sheet", sheet));
  const [crop, columns] = view.sheet;
  const corner = `${(place % columns) * crop} ${Math.floor(place / columns) * crop}`;
  return (
    <svg viewBox={`${corner} ${crop} ${crop}`} aria-hidden="true">
      {place >= 0 && <image href={url} />}
    </svg>
  );
}

/** The chosen visit shows the frames round the cursor, and any other a sample of its own. */
function framesOf(visit: Visit, cursor?: number): number[] {
  if (cursor === undefined && visit.crops.length) {
    const step = Math.ceil(visit.crops.length / CROPS);
    return visit.crops.filter((_, i) => i % step === 0).map(([frame]) => frame);
  }
  const start = Math.max(visit.first, Math.min((cursor ?? 0) - CROPS / 2, visit.last + 1 - CROPS));
  return Array.from({ length: Math.min(CROPS, visit.last + 1 - start) }, (_, i) => start + i);
}

export function Strips({ state, view, owner }: { state: Reviewing; view: View; owner: string }) {
  const start = Math.max(0, view.visits.indexOf(state.visit as Visit));
  return (
    <ol class="strips" aria-label="Visits, the most doubtful first" start={start + 1}>
      {view.visits.slice(start, start + LISTED).map((visit) => {
        const chosen = visit.key === state.key.value;
        const frames = counted(visit.last - visit.first + 1, "frame");
        return (
          <li key={visit.key} class="card" data-status={visit.status} aria-current={chosen}>
            <p>
              <strong>{WORDS[visit.status]}</strong> · {visit.flower} · {visit.when} ·{" "}
              {visit.seconds === null ? frames : `${visit.seconds} s`}
              {visit.species && ` · ${visit.species}`} <span class="soft">{visit.reason}</span>
            </p>
            <div class="crops">
              {framesOf(visit, chosen ? state.frame.value : undefined).map((frame) => {
                const crop = visit.crops.find(([own]) => own === frame);
                return (
                  <button
                    key={frame}
                    type="button"
                    aria-label={`Frame ${frame}${crop ? "" : ", out of sight"}`}
                    aria-pressed={chosen && frame === state.frame.value}
                    onClick={() => state.choose(visit, frame)}
                  >
                    {crop ? <Picture {...{ owner, crop, view }} /> : "out of sight"}
                  </button>
                );
              })}
            </div>
          </li>
        );
      })}
    </ol>
  );
}
