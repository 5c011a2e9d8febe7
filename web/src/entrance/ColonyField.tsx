import { useLive } from "../shell/hooks";
import { byName } from "../shell/store/colonies";
import { db } from "../shell/store/db";
import { DEFAULT_COLONY } from "./store";

/** Any name: that of a colony there is, or of a new one. */
export function ColonyField({ name, onName }: { name: string; onName(name: string): unknown }) {
  const names = useLive(
    async () => [...new Set((await db.colonies.toArray()).map((row) => row.name))].sort(byName),
    [],
  );
  return (
    <label>
      Colony
      <input
        key={name}
        list="colony-names"
        defaultValue={name}
        placeholder={DEFAULT_COLONY}
        maxLength={200}
        onChange={({ currentTarget }) => onName(currentTarget.value)}
      />
      <datalist id="colony-names">
        {names?.map((known) => (
          <option key={known} value={known} />
        ))}
      </datalist>
    </label>
  );
}
