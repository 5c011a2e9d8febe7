import { call } from "../runtime/engine";
import { useAnswer } from "../shell/hooks";
import { complain } from "../shell/notices";
import { changeSetting } from "../shell/store/db";
import type { Standard } from "../shell/store/schema";

const INDICES = [
  ["cubital_index", "Cubital index"],
  ["discoidal_shift", "Discoidal shift (°)"],
  ["hantel_index", "Hantel index"],
] as const;
type Index = (typeof INDICES)[number][0];

const without = (name: string, edited: Standard[]) => edited.filter((other) => other.name !== name);

async function change(
  name: string,
  index: Index,
  end: number,
  input: HTMLInputElement,
  edited: Standard[],
) {
  const standard = (await call("wings.app.calls.standards", { edited })).find(
    (each) => each.name === name,
  ) as Standard;
  const limits = standard[index].with(end, input.valueAsNumber);
  const changed = { ...standard, source: "", [index]: limits };
  try {
    if (Number.isNaN(input.valueAsNumber)) throw new Error("a limit must be a number");
    await call("wings.app.calls.standards", { edited: [changed] });
    await changeSetting("edited", (old) => [...without(name, old), changed]);
  } catch (error) {
    input.valueAsNumber = standard[index][end];
    complain(error);
  }
}

export function Limits({ edited }: { edited: Standard[] }) {
  const standards = useAnswer(() => call("wings.app.calls.standards", { edited }), [edited]);
  return (
    <section class="card">
      <h2>Breeding limits</h2>
      <p>
        A wing is within a standard when all three indices are. Limits are conventions, so change
        them to your association's.
      </p>
      {standards?.map((standard) => (
        <fieldset key={standard.name} class="row">
          <legend>
            <strong>{standard.name}</strong> ({standard.source})
          </legend>
          {INDICES.map(([index, label]) => (
            <div key={index} class="range">
              <span class="soft">{label}</span>
              {["lowest", "highest"].map((side, end) => (
                <input
                  key={side}
                  type="number"
                  step="any"
                  aria-label={`${standard.name}: ${side} ${label}`}
                  ref={(input) => {
                    if (input && input !== document.activeElement)
                      input.valueAsNumber = standard[index][end];
                  }}
                  onChange={(event) =>
                    change(standard.name, index, end, event.currentTarget, edited)
                  }
                />
              ))}
            </div>
          ))}
          {edited.some(({ name }) => name === standard.name) && (
            <button
              type="button"
              onClick={() => changeSetting("edited", (old) => without(standard.name, old))}
            >
              Reset
            </button>
          )}
        </fieldset>
      ))}
    </section>
  );
}
