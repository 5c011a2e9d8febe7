import { call } from "../runtime/engine";
import { useAnswer } from "../shell/hooks";
import { changeSetting } from "../shell/store/db";
import type { Settings } from "../shell/store/schema";

export function StandardPicker({ settings: { standard, edited } }: { settings: Settings }) {
  const standards = useAnswer(() => call("wings.app.calls.standards", { edited }), []);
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
