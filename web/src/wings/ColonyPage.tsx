import { call } from "../runtime/engine";
import { counted } from "../shell/files";
import { useAnswer, useLive } from "../shell/hooks";
import { PartImage } from "../shell/PartImage";
import { go } from "../shell/route";
import { db, readSettings } from "../shell/store/db";
import { partsOf } from "../shell/store/parts";
import type { SheetRow, WingRow } from "../shell/store/schema";
import { ColonyDetailsForm } from "./ColonyDetailsForm";
import { IntakeButtons } from "./Intake";
import { awaitsReview, type Described, worstFirst } from "./order";
import { SheetMark } from "./SheetMark";
import { StandardPicker } from "./StandardPicker";
import { deleteColony, recordOf, wingsOf } from "./store";
import { titleOf, WingCard } from "./WingCard";
import { WingDownloads } from "./WingDownloads";
import { WingList } from "./WingList";

/** So many single wings stand at the top, where a sheet would. */
const LEADING = 4;

async function load(id: string) {
  const [colony, wings] = await Promise.all([db.colonies.get(id), wingsOf(id)]);
  const sheets = [];
  for (const sheetId of new Set(wings.map((wing) => wing.sheetId))) {
    if (wings.filter((wing) => wing.sheetId === sheetId).length < 2) continue;
    const sheet = await db.sheets.get(sheetId);
    if (sheet?.preview) sheets.push({ sheet, wings: await db.wings.where({ sheetId }).toArray() });
  }
  return { colony, wings, sheets };
}

function Sheet({
  sheet: { id, path, preview },
  wings,
  colonyId,
}: {
  sheet: SheetRow;
  wings: WingRow[];
  colonyId: string;
}) {
  if (!preview) return null;
  const elsewhere = wings.filter((wing) => wing.colonyId !== colonyId).length;
  return (
    <figure class="card sheet">
      <svg viewBox={`0 0 ${preview.size.join(" ")}`}>
        <title>{path}</title>
        <PartImage owner={id} size={preview.size} />
        {wings.map((wing) => (
          <a
            key={wing.id}
            href={`#/wing/${wing.id}`}
            aria-label={titleOf(wing.record)}
            tabindex={-1}
          >
            <SheetMark
              wing={wing}
              preview={preview}
              size={Math.max(...preview.size) / 42}
              faded={wing.colonyId !== colonyId}
            />
          </a>
        ))}
      </svg>
      <figcaption class="row spread">
        <span class="soft">
          {path}: {counted(wings.length, "wing")}
          {elsewhere > 0 && `, ${elsewhere} of them in other colonies`}
        </span>
        <a class="button" href={`#/sheet/${id}/${colonyId}`}>
          Add a missed wing
        </a>
      </figcaption>
    </figure>
  );
}

export function ColonyPage({ id }: { id: string }) {
  const data = useLive(() => load(id), [id]);
  const settings = useLive(readSettings, []);
  const report = useAnswer(async () => {
    if (!data?.colony || !settings) return undefined;
    const links = data.wings.map((wing) => `#/wing/${wing.id}`);
    const own = await partsOf("classifiers")
      .filter(({ name }) => settings.classifiers.includes(name))
      .toArray();
    const classifiers = Object.fromEntries(own.map(({ name, bytes }) => [name, bytes]));
    return call("wings.app.calls.report", {
      colony: recordOf(data.colony, data.wings),
      links,
      ...settings,
      classifiers,
    });
  }, [data, settings]);
  const ordered = useAnswer(() => data && worstFirst(data.wings), [data]);
  if (!data || !settings) return null;
  const { colony, sheets } = data;
  if (!colony) return <h1>This colony is no longer here.</h1>;
  const wings: Described[] = ordered ?? data.wings.map((wing) => ({ wing }));
  const waiting = wings.filter(awaitsReview);

  async function remove() {
    if (!confirm(`Delete ${colony?.name} and its ${counted(wings.length, "wing")} for good?`))
      return;
    await deleteColony(id);
    go();
  }

  return (
    <>
      <div class="screen-only stack">
        <a class="back" href="#/">
          ← All colonies
        </a>
        <h1>{colony.name || "Unnamed"}</h1>
        {sheets.map((sheet) => (
          <Sheet key={sheet.sheet.id} {...sheet} colonyId={id} />
        ))}
        {!sheets.length && (
          <ul class="cards leading">
            {wings
              .filter(({ wing }) => wing.crop)
              .slice(0, LEADING)
              .map((described) => (
                <WingCard key={described.wing.id} {...described} />
              ))}
          </ul>
        )}
        {waiting.length > 0 && (
          <div class="banner row spread">
            <p>
              {counted(waiting.length, "wing needs", "wings need")} a look, and will count once you
              confirm. {waiting[0].description?.reason}
            </p>
            <a class="button primary" href={`#/wing/${waiting[0].wing.id}`}>
              Review
            </a>
          </div>
        )}
      </div>
      {/* The core escapes all of the user's text. */}
      <div
        class="card paper"
        dangerouslySetInnerHTML={{ __html: report ?? "Working out the report…" }}
      />
      <div class="row screen-only">
        <StandardPicker settings={settings} />
        <button type="button" disabled={!report} onClick={() => print()}>
          Print report
        </button>
        <IntakeButtons into={colony} />
      </div>
      <WingDownloads colonies={[colony]} />
      <section class="card screen-only" aria-label="Records">
        <ColonyDetailsForm colony={colony} />
      </section>
      <WingList colony={colony} wings={wings} />
      <p class="screen-only">
        <button type="button" onClick={remove}>
          Delete this colony
        </button>
      </p>
    </>
  );
}
