/** From formats 1 and 2 to format 3, for the live database and for backups alike. */
import { upgradeEntrance } from "./entrance";
import { upgradeFlowers } from "./flowers";
import { groupBy, type Old, type Part } from "./identity";

const decoded = (base64: string) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** Changes the rows in place, and gives the bytes that they held. Format 1 only lacks tables. */
export function upgrade(rows: Old): Part[] {
  const parts: Part[] = [];
  for (const model of rows.models) {
    parts.push({ owner: model.id, name: "graph", bytes: decoded(model.graph) });
    delete model.graph;
  }
  for (const setting of rows.settings) {
    if (setting.id === "edited") for (const standard of setting.value) standard.source = "";
    if (setting.id !== "classifiers") continue;
    setting.value = setting.value.map(({ name, base64 }: Record<string, string>) => {
      parts.push({ owner: setting.id, name, bytes: decoded(base64) });
      return name;
    });
  }
  // A sheet's colony is the one that has its name, or else most of its group's wings.
  const groups = new Map(rows.sheets.map((sheet) => [sheet.id, sheet.group]));
  const names = new Map(rows.colonies.map((colony) => [colony.id, colony.name]));
  const byGroup = groupBy(rows.wings, (wing) => groups.get(wing.sheetId));
  const bySheet = groupBy(rows.wings, (wing) => wing.sheetId);
  for (const sheet of rows.sheets) {
    const own = bySheet.get(sheet.id) ?? [];
    const named = (wing: Old[string][number]) => names.get(wing.colonyId) === sheet.group;
    const home = own.find(named) ?? byGroup.get(sheet.group)?.find(named) ?? own[0];
    sheet.colonyId = home?.colonyId ?? "";
  }
  upgradeEntrance(rows);
  upgradeFlowers(rows);
  return parts;
}
