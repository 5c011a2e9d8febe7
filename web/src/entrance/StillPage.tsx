/** A picture with its bees and ramp, to look at and to correct. */
import { call } from "../runtime/engine";
import { useAnswer, useLive } from "../shell/hooks";
import { go } from "../shell/route";
import { db } from "../shell/store/db";
import { Figures } from "./Results";
import { StillEditor } from "./StillEditor";
import { allStills, downloadBees } from "./StillList";
import { deleteRows } from "./store";

export function StillPage({ id }: { id: string }) {
  const found = useLive(async () => ({ still: await db.stills.get(id) }), [id]);
  const ids = useAnswer(async () => (await allStills()).map((row) => row.id), [id]) ?? [];
  const still = found?.still;
  const rose = useAnswer(
    () => still && call("entrance.app.stills.rose", { bees: still.bees }),
    [still?.bees],
  );
  if (!still) return found ? <p>This picture has been deleted.</p> : null;
  const neighbours = Object.entries({ "Previous picture": -1, "Next picture": 1 }).map(
    ([name, by]) => [name, ids[ids.indexOf(id) + by]],
  );
  const remove = () =>
    confirm(`Delete ${still.path} for good?`) &&
    deleteRows("stills", [id]).then(() => go("entrance"));
  return (
    <>
      <div>
        <a class="back" href="#/entrance">
          ← Entrance
        </a>
        <h1 class="small">{still.path}</h1>
      </div>
      <StillEditor still={still} />
      <section class="card report">{rose && <Figures html={rose} />}</section>
      <div class="row">
        {neighbours.map(
          ([name, other]) =>
            other && (
              <a key={name} class="button" href={`#/entrance/picture/${other}`}>
                {name}
              </a>
            ),
        )}
        <button type="button" onClick={() => downloadBees([still])}>
          Download bees.csv
        </button>
        <button type="button" class="quiet" onClick={remove}>
          Delete the picture
        </button>
      </div>
    </>
  );
}
