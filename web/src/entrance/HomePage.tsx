import { useEffect } from "preact/hooks";
import { BackupButton } from "../shell/backups";
import { counted } from "../shell/files";
import { useLive } from "../shell/hooks";
import { db } from "../shell/store/db";
import { chosenColony } from "./batch";
import { ColonyField } from "./ColonyField";
import { RecordingTable } from "./HivePage";
import { Intake } from "./Intake";
import { allStills, StillList } from "./StillList";
import { byTime } from "./store";
import { dated } from "./times";

/** Each colony that has recordings, with the latest first. */
async function hives() {
  const groups = Map.groupBy(byTime(await db.recordings.toArray()), (row) => row.colonyId);
  const colonies = await db.colonies.bulkGet([...groups.keys()]);
  return new Map([...groups].map(([id, rows], i) => [id, { name: colonies[i]?.name ?? "", rows }]));
}

export function HomePage() {
  const [filmed, stills] = [useLive(hives, []), useLive(allStills, [])];
  const all = [...(filmed?.values() ?? [])];
  useEffect(() => {
    chosenColony.value ||= all[0]?.name ?? "";
  }, [filmed]);
  const familiar = !!(all.length || stills?.length);
  return (
    <>
      <section class={`card intake ${familiar ? "familiar" : ""}`}>
        <div class="stack">
          <h1>Count the traffic at a hive</h1>
          <p>
            Film the landing board from above. You get the bees that go in and come out, minute by
            minute, and can compare one day with the next. Nothing leaves this device.
          </p>
          <div class="fields">
            <ColonyField name={chosenColony.value} onName={(name) => (chosenColony.value = name)} />
          </div>
          <div class="row">
            <Intake />
          </div>
          <p class="soft">
            Use a tripod and 30 frames a second or more, and let the board fill the picture. In a
            single picture, each bee is found with the way she faces.
          </p>
        </div>
      </section>
      {filmed && all.length > 0 && (
        <section>
          <h2>Colonies, with their latest recording</h2>
          <RecordingTable
            rows={all.map(({ rows }) => rows[0])}
            label={({ colonyId, source }) => {
              const { name = "", rows = [] } = filmed.get(colonyId) ?? {};
              const latest = source.started ? dated(source.started) : source.file;
              return [
                name,
                `#/entrance/colony/${colonyId}`,
                `${latest} · ${counted(rows.length, "recording")}`,
              ];
            }}
          />
        </section>
      )}
      {!!stills?.length && <StillList stills={stills} />}
      {familiar && (
        <section class="card row spread">
          <p>Your records are in this browser only, and a browser may clear them. Keep a backup.</p>
          <BackupButton />
        </section>
      )}
    </>
  );
}
