import { fromBase64, toBase64 } from "../runtime/base64";
import { call, started } from "../runtime/engine";
import type { Encoded } from "../runtime/types";
import { download, downloadStream } from "../shell/files";
import { recordOf, wingsOf } from "../shell/store/colonies";
import { db } from "../shell/store/db";
import type { ColonyRow, WingRow } from "../shell/store/schema";

export const save = ({ name, base64 }: Encoded) => download(name, new Blob([fromBase64(base64)]));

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

async function table(kind: "csv" | "identifly" | "tps", rows: ColonyRow[]) {
  // Turning them all into JSON at once would freeze the page.
  const colonies = [];
  for (const row of distinct(rows)) {
    colonies.push(new TextEncoder().encode(JSON.stringify(recordOf(row, await wingsOf(row.id)))));
  }
  save(await call("wings_file", { kind, colonies }));
}

async function cropOf({ id, crop }: WingRow) {
  const image = await db.images.get(id);
  if (!crop || !image) return null;
  const png = await (await started).core.toPng(new Blob([image.jpeg]));
  return { base64: toBase64(png), to_picture: crop.toPicture };
}

function pictures(colonies: ColonyRow[]) {
  return downloadStream("wings-dw-png.zip", async (target) => {
    const { zipInto } = await import("../shell/store/zip");
    const zip = zipInto(target);
    for (const row of distinct(colonies)) {
      const wings = await wingsOf(row.id);
      const crops = await Promise.all(wings.map(cropOf));
      for (const file of await call("wing_pictures", { colony: recordOf(row, wings), crops })) {
        await zip.add(file.name, fromBase64(file.base64));
      }
    }
    await zip.close();
  });
}

export function Downloads({ colonies }: { colonies: ColonyRow[] }) {
  return (
    <>
      <button type="button" onClick={() => table("csv", colonies)}>
        Download CSV
      </button>
      <details class="menu">
        <summary class="button">Other formats</summary>
        <div class="card">
          <p class="soft">These hold the used wings only.</p>
          <button type="button" onClick={() => table("identifly", colonies)}>
            IdentiFly CSV
          </button>
          <button type="button" onClick={() => table("tps", colonies)}>
            TPS
          </button>
          <button type="button" onClick={() => pictures(colonies)}>
            IdentiFly pictures (.dw.png)
          </button>
        </div>
      </details>
    </>
  );
}
