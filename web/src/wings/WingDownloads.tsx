import { call, started } from "../runtime/engine";
import { Downloads } from "../shell/Downloads";
import { useAnswer } from "../shell/hooks";
import { readSettings } from "../shell/store/db";
import { type Bytes, getPart } from "../shell/store/parts";
import type { Affine, ColonyRow, WingRow } from "../shell/store/schema";
import { blobOf } from "../shell/store/streams";
import { recordOf, wingsOf } from "./store";
import { summaryOf } from "./summaries";

/** Two colonies may share a name. In a file, that would make them one. */
function distinct(colonies: ColonyRow[]): ColonyRow[] {
  const taken = new Set<string>();
  return colonies.map((colony) => {
    let { name } = colony;
    for (let copy = 2; taken.has(name); copy++) name = `${colony.name} (${copy})`;
    taken.add(name);
    return { ...colony, name };
  });
}

async function table(name: string, rows: ColonyRow[]) {
  const [{ standard, edited }, colonies, summaries] = [await readSettings(), [] as Bytes[], []];
  for (const row of rows) {
    colonies.push(new TextEncoder().encode(JSON.stringify(recordOf(row, await wingsOf(row.id)))));
    const summary = await summaryOf(row.id, edited);
    if (summary) summaries.push({ ...summary, name: row.name } as never);
  }
  return new Blob([await call("wings.app.calls.write", { name, colonies, summaries, standard })]);
}

async function cropOf({ id, crop }: WingRow): Promise<[Bytes, Affine] | null> {
  const jpeg = await getPart(id, "picture");
  if (!crop || !jpeg) return null;
  return [(await (await started).core.toPng(new Blob([jpeg]))) as Bytes, crop.toPicture];
}

const pictures = (rows: ColonyRow[]) =>
  blobOf(async (target) => {
    const zip = (await import("../shell/store/zip")).zipInto(target);
    for (const row of rows) {
      const wings = await wingsOf(row.id);
      const given = { colony: recordOf(row, wings), crops: await Promise.all(wings.map(cropOf)) };
      const made = await call("wings.app.calls.wing_pictures", given);
      for (const [name, bytes] of Object.entries(made)) await zip.add(name, bytes);
    }
    await zip.close();
  });

export function WingDownloads({ colonies }: { colonies: ColonyRow[] }) {
  const outputs = useAnswer(() => call("wings.app.calls.outputs", {}), []);
  const make = (name: string) =>
    name.endsWith(".zip") ? pictures(distinct(colonies)) : table(name, distinct(colonies));
  return <Downloads {...{ outputs, make }} />;
}
