import { fetchBytes } from "../runtime/models";
import { BackupReminder } from "../shell/backups";
import { picked } from "../shell/drop";
import { useLive } from "../shell/hooks";
import { readSettings } from "../shell/store/db";
import { ColonyTable } from "./ColonyTable";
import { IntakeButtons } from "./Intake";
import { measure } from "./measuring";
import { wingColonies } from "./store";

async function trySample() {
  measure(picked([new File([await fetchBytes("sample.jpg")], "Sample of drawn wings.jpg")]));
}

export function HomePage() {
  const colonies = useLive(wingColonies, []);
  const settings = useLive(readSettings, []);
  return (
    <>
      <section class={`card intake ${colonies?.length ? "familiar" : ""}`}>
        <div>
          <h1>Measure your bees' wings</h1>
          <p>
            Drop in a scan of a whole sheet, or photos of single wings. You get the cubital index,
            discoidal shift and lineage of each colony. Nothing leaves this device.
          </p>
          <div class="row">
            <IntakeButtons />
            <button type="button" onClick={trySample}>
              Try a sample
            </button>
          </div>
          <p class="soft">
            Scan at 1200 dpi or more. Each sheet or folder becomes one colony. Files from IdentiFly,
            TPS files and tables of indices open too. The sample's wings are drawn, not real.
          </p>
        </div>
        {colonies?.length === 0 && (
          <img
            src="wing.jpg"
            alt="A drawn forewing with its 19 landmarks"
            width="928"
            height="352"
          />
        )}
      </section>
      {!!colonies?.length && settings && (
        <>
          <ColonyTable colonies={colonies} settings={settings} />
          <BackupReminder />
        </>
      )}
    </>
  );
}
