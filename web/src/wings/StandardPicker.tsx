import { call } from "../core/engine";
import { changeSetting } from "../store/db";
import type { Settings } from "../store/schema";
import { useAnswer } from "../ui/hooks";

export function StandardPicker({ settings: { standard, edited } }: { settings: Settings }) {
  const standards = useAnswer(() => call("standards", { edited }), []);
  const names = standards?.map(({ name }) => name) ?? (standard ? [standard] : []);
  return (
    <label class="inline">
      Breeding for
      <select
        value={standard ?? ""}
        onChange={({ currentTarget: { value } }) => changeSetting("standard", () => value || null)}
      >
        <option value="">carnica or mellifera</option>
        {names.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}
