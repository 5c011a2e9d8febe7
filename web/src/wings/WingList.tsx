/** A colony's wings, the most doubtful first, and the way to move some to another colony. */
import { useState } from "preact/hooks";
import { counted } from "../shell/files";
import { History, UndoButton } from "../shell/history";
import { useLive } from "../shell/hooks";
import { byName, newColony } from "../shell/store/colonies";
import { db } from "../shell/store/db";
import type { ColonyRow } from "../shell/store/schema";
import { regroup } from "./edits";
import type { Described } from "./order";
import { titleOf, WingCard } from "./WingCard";

const PAGE = 60;

export function WingList({ colony, wings }: { colony: ColonyRow; wings: Described[] }) {
  const colonies = useLive(() => db.colonies.toArray(), []) ?? [];
  const [ticked, setTicked] = useState<string[]>([]);
  const [target, setTarget] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const chosen = wings.map(({ wing }) => wing).filter((wing) => ticked.includes(wing.id));
  const others = colonies
    .filter((other) => other.id !== colony.id)
    .sort((a, b) => byName(a.name, b.name));

  async function move() {
    await regroup(
      chosen,
      colony,
      others.find((other) => other.id === target) ?? newColony(`${colony.name}, part`, colony),
    );
    setTicked([]);
  }

  return (
    <section class="screen-only" aria-labelledby="wings">
      <div class="row spread">
        <h2 id="wings">Wings, most doubtful first</h2>
        <div class="row">
          <UndoButton history={History.of(colony.id)} />
          <button
            type="button"
            onClick={() => setTicked(chosen.length ? [] : wings.map(({ wing }) => wing.id))}
          >
            {chosen.length ? "Select none" : "Select all"}
          </button>
        </div>
      </div>
      <ul class="cards">
        {wings.slice(0, limit).map(({ wing, description }) => (
          <WingCard key={wing.id} wing={wing} description={description}>
            <label class="tick">
              <input
                type="checkbox"
                aria-label={`Select ${titleOf(wing.record)}`}
                checked={ticked.includes(wing.id)}
                onChange={({ currentTarget: { checked } }) =>
                  setTicked((old) =>
                    checked ? [...old, wing.id] : old.filter((id) => id !== wing.id),
                  )
                }
              />
            </label>
          </WingCard>
        ))}
      </ul>
      {wings.length > limit && (
        <button type="button" onClick={() => setLimit(4 * limit)}>
          Show more of the {wings.length}
        </button>
      )}
      {chosen.length > 0 && (
        <div class="card row mover">
          <label class="inline">
            Move {counted(chosen.length, "wing")} to
            <select value={target} onChange={(event) => setTarget(event.currentTarget.value)}>
              <option value="">a new colony</option>
              {others.map((other) => (
                <option key={other.id} value={other.id}>
                  {other.name}
                </option>
              ))}
            </select>
          </label>
          <button type="button" class="primary" onClick={move}>
            Move
          </button>
        </div>
      )}
    </section>
  );
}
