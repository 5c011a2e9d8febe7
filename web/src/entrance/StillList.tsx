/** The stored pictures of entrances, and their downloads. */
import { useState } from "preact/hooks";
import { call } from "../runtime/engine";
import { counted, download, downloadStream } from "../shell/files";
import { PartImage } from "../shell/PartImage";
import { byName } from "../shell/store/colonies";
import { db } from "../shell/store/db";
import type { StillRow } from "../shell/store/entrance";
import { getPart } from "../shell/store/parts";
import { Arrow, endsOf } from "./Shapes";
import { deleteRows } from "./store";

const CARDS_AT_ONCE = 12;

export const allStills = async () =>
  (await db.stills.toArray()).sort((a, b) => byName(a.path, b.path));

export const downloadBees = async (stills: StillRow[]) =>
  download("bees.csv", new Blob([await call("entrance.app.stills.bees_csv", { stills })]));

async function downloadTrainingSet(stills: StillRow[]) {
  const [{ zipInto }, [pictures, files]] = await Promise.all([
    import("../shell/store/zip"),
    call("entrance.app.stills.training_set", { stills }),
  ]);
  await downloadStream("corrected-bees.zip", async (target) => {
    const zip = zipInto(target);
    for (const [name, bytes] of Object.entries(files)) await zip.add(name, bytes);
    for (const [i, name] of pictures.entries())
      await zip.add(name, (await getPart(stills[i].id, "picture")) as Uint8Array);
    await zip.close();
  });
}

function Card({ still: { id, path, size, bees, checked } }: { still: StillRow }) {
  return (
    <li class="card still-card">
      <a href={`#/entrance/picture/${id}`}>
        <svg viewBox={`0 0 ${size.join(" ")}`} aria-hidden="true">
          <PartImage owner={id} name="picture" size={size} />
          {bees.map((bee, i) => (
            <Arrow key={i} ends={endsOf(bee)} />
          ))}
        </svg>
        <strong>{path}</strong>
        <span class="soft">
          {counted(bees.length, "bee")}
          {checked && ", checked"}
        </span>
      </a>
    </li>
  );
}

export function StillList({ stills }: { stills: StillRow[] }) {
  const [shown, setShown] = useState(CARDS_AT_ONCE);
  const checked = stills.filter((still) => still.checked);
  const remove = () =>
    confirm(`Delete ${counted(stills.length, "picture")} and your corrections for good?`) &&
    deleteRows(
      "stills",
      stills.map((still) => still.id),
    );
  return (
    <section>
      <h2>Pictures</h2>
      <ul class="cards">
        {stills.slice(0, shown).map((still) => (
          <Card key={still.id} still={still} />
        ))}
      </ul>
      <div class="row">
        {stills.length > shown && (
          <button type="button" onClick={() => setShown(shown + 2 * CARDS_AT_ONCE)}>
            Show more of the {stills.length}
          </button>
        )}
        <button type="button" onClick={() => downloadBees(stills)}>
          Download bees.csv
        </button>
        <button
          type="button"
          disabled={!checked.length}
          onClick={() => downloadTrainingSet(checked)}
        >
          Export a training set
        </button>
        <button type="button" class="quiet" onClick={remove}>
          Delete all pictures
        </button>
      </div>
      <p class="soft">
        A training set holds the pictures that you have ticked as marked rightly: {checked.length}{" "}
        so far.
      </p>
    </section>
  );
}
