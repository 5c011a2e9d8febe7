/** Adding a wing that was missed: the user points at its two ends. */
import { useState } from "preact/hooks";
import { run } from "../runtime/engine";
import type { Reading } from "../runtime/types";
import { toPicture } from "../shell/affine";
import { FileButton } from "../shell/files";
import { useKeys, useLive } from "../shell/hooks";
import { complain } from "../shell/notices";
import { go } from "../shell/route";
import { Stage } from "../shell/Stage";
import { addWings, newColony } from "../shell/store/colonies";
import { db } from "../shell/store/db";
import type { Point } from "../shell/store/schema";
import { isOriginal, originals } from "./batch";
import { SheetMark } from "./SheetMark";
import { StoredImage } from "./StoredImage";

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
    const number = 1 + Math.max(0, ...wings.map((wing) => wing.record.number));
    const request = {
      path: sheet.path,
      ends: [ends[0], at].map(toPicture(preview.toPicture)),
      number,
    };
    const into = colony ?? newColony(file.name);
    const keep = async (reading: Reading) => {
      if (reading.problem) return complain(reading.problem, file.name);
      const [wing] = await addWings(id, reading.wings, () => into);
      go("wing", wing.id);
    };
    await run("add_wing", new Map([[sheet.path, file]]), request, keep).finally(() => setEnds([]));
  }

  async function choose([chosen]: File[]) {
    if (!sheet || !(await isOriginal(sheet, chosen)))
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
            <StoredImage id={id} image={preview} />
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
