import { useLive } from "../shell/hooks";
import { db } from "../shell/store/db";
import { CASTES, type ColonyDetails, type ColonyRow } from "../shell/store/schema";
import { changeColony } from "./store";

/** Each keystroke is saved. A field follows the stored value only while it is not being typed in. */
export function ColonyDetailsForm({ colony }: { colony: ColonyRow }) {
  const apiaries = useLive(
    async () => [...new Set((await db.colonies.toArray()).map((row) => row.apiary))],
    [],
  );
  const field = (name: keyof ColonyDetails) => ({
    ref: (input: { value: string } | null) => {
      if (input && (input as unknown) !== document.activeElement) input.value = colony[name];
    },
    onInput: (event: { currentTarget: { value: string } }) =>
      changeColony(colony.id, { [name]: event.currentTarget.value }),
  });
  return (
    <div class="fields">
      <label>
        Colony <input {...field("name")} />
      </label>
      <label>
        Apiary <input list="apiaries" {...field("apiary")} />
      </label>
      <label>
        Queen <input {...field("queen")} />
      </label>
      <label>
        Date sampled <input type="date" {...field("date")} />
      </label>
      <label>
        Caste
        <select {...field("caste")}>
          {CASTES.map((caste) => (
            <option key={caste}>{caste}</option>
          ))}
        </select>
      </label>
      <label class="wide">
        Notes <textarea rows={2} {...field("notes")} />
      </label>
      <datalist id="apiaries">
        {apiaries?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </div>
  );
}
