/** Adding a wing that was missed: the user points at its two ends. */
import { useState } from "preact/hooks";
import { runJob } from "../runtime/engine";
import { toPicture } from "../shell/affine";
import { FileButton } from "../shell/files";
import { useKeys, useLive } from "../shell/hooks";
import { complain, tell } from "../shell/notices";
import { PartImage } from "../shell/PartImage";
import { go } from "../shell/route";
import { Stage } from "../shell/Stage";
import { newColony } from "../shell/store/colonies";
import { db } from "../shell/store/db";
import { fingerprint, sameFile } from "../shell/store/fingerprint";
import type { Point } from "../shell/store/schema";
import { originals } from "./measuring";
import { SheetMark } from "./SheetMark";
import { addWings } from "./store";

const PROMPTS = ["Tap the missed wing's tip.", "Now tap its base, the narrow end.", "Measuring…"];

export function SheetPage({ id, colonyId = "" }: { id: string; colonyId?: string }) {
  const data = useLive(
    () =>
      Promise.all([
        db.sheets.get(id),
        db.wings.where({ sheetId: id }).toArray(),
        db.colonies.get(colonyId),
      ]),
    [id],
  );
  const [file, setFile] = useState(originals.get(id));
  const [ends, setEnds] = useState<Point[]>([]);
  const [cursor, setCursor] = useState<Point>();
  const [sheet, wings = [], colony] = data ?? [];
  const preview = sheet?.preview;

  async function point(at: Point) {
    if (!sheet || !preview || !file || ends.length > 1 || `${at}` === `${ends[0]}`) return;
    setEnds([...ends, at]);
    if (!ends.length) return;
    const [{ path }, known] = [sheet, wings.map((wing) => wing.record)];
    const found = await runJob("wings.app.measuring.add_wing", {
      given: { path, known, ends: [ends[0], at].map(toPicture(preview.toPicture)) },
      files: new Map([[path, file]]),
    }).catch((error) => complain(error, file.name));
    setEnds([]);
    if (typeof found === "number") {
      tell("That wing is measured already.");
      go("wing", wings[found].id);
    } else if (found) {
      const into = colony ?? newColony(file.name);
      go("wing", (await addWings(id, [found], () => into))[0].id);
    }
  }

  async function choose([chosen]: File[]) {
    const given = { paths: [chosen.name], folders: [] };
    const files = new Map([[chosen.name, chosen]]);
    const found = await runJob("wings.app.measuring.discover", { given, files });
    const print = await fingerprint(chosen.name, chosen, found?.files[0]?.[1]);
    if (!sheet || !sameFile(sheet.fingerprint, print))
      return complain("it is not the same file", chosen.name);
    originals.set(id, chosen);
    setFile(chosen);
  }

  const [width, height] = preview?.size ?? [0, 0];
  const nudge = (dx: number, dy: number) => () =>
    setCursor(([x, y] = [width / 2, height / 2]) => [
      x + (dx * width) / 200,
      y + (dy * width) / 200,
    ]);
  useKeys({
    arrowleft: nudge(-1, 0),
    arrowright: nudge(1, 0),
    arrowup: nudge(0, -1),
    arrowdown: nudge(0, 1),
    " ": cursor && (() => point(cursor)),
  });

  if (!data) return null;
  if (!sheet || !preview) return <h1>This picture is no longer here.</h1>;
  return (
    <>
      <a class="back" href={colony ? `#/colony/${colony.id}` : "#/"}>
        ← {colony?.name ?? "All colonies"}
      </a>
      <h1>Add a missed wing</h1>
      <div class="banner row spread">
        <p role="status">
          {file
            ? PROMPTS[ends.length]
            : `Only a preview is kept. To measure at full resolution, choose ${sheet.path} again.`}
        </p>
        {!file && (
          <FileButton class="primary" onFiles={choose}>
            Choose the picture
          </FileButton>
        )}
      </div>
      <Stage size={preview.size} label={sheet.path} follow={cursor} onTap={point}>
        {(unit) => (
          <>
            <PartImage owner={id} size={preview.size} />
            {wings.map((wing) => (
              <SheetMark key={wing.id} wing={wing} preview={preview} size={16 * unit} />
            ))}
            <path
              class="dots"
              d={[...ends, ...(cursor ? [cursor] : [])].map((end) => `M${end}h0`).join("")}
            />
          </>
        )}
      </Stage>
      <p class="soft">Keys: arrows move a pointer, Space sets it, + and − zoom.</p>
    </>
  );
}
