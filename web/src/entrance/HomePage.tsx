import { useEffect } from "preact/hooks";
import { BackupReminder } from "../shell/backups";
import { counted, download } from "../shell/files";
import { useLive } from "../shell/hooks";
import { hiveIds } from "../shell/store/colonies";
import { db } from "../shell/store/db";
import type { FilmPiece } from "../shell/store/entrance";
import { button } from "../shell/taps";
import { chosenColony } from "./batch";
import { ColonyField } from "./ColonyField";
import { RecordingTable } from "./HivePage";
import { Intake } from "./Intake";
import { countFilm, filming, filmNamed } from "./live";
import { allStills, StillList } from "./StillList";
import { latestFirst } from "./store";
import { dated } from "./times";

/** Each with its latest recording, the latest first. */
async function allHives() {
  const groups = Map.groupBy(latestFirst(await db.recordings.toArray()), (row) => row.colonyId);
  const ids = [...new Set([...groups.keys(), ...(await hiveIds())])];
  const colonies = await db.colonies.bulkGet(ids);
  return ids.map((id, i) => {
    const rows = groups.get(id) ?? [];
    const latest = rows
      .slice(0, 1)
      .map(({ source }) => (source.started ? dated(source.started) : source.file));
    const below = [...latest, counted(rows.length, "recording")].join(" · ");
    return {
      title: colonies[i]?.name ?? "",
      href: `#/entrance/colony/${id}`,
      below,
      row: rows.at(0),
    };
  });
}

function Films({ films }: { films: FilmPiece[] }) {
  const save = (name: string) => filmNamed(name).then((file) => file && download(name, file));
  const remove = (name: string) =>
    confirm(`Delete ${name} for good? Its counts stay.`) && db.films.where({ name }).delete();
  return (
    <section>
      <h2>Videos recorded here</h2>
      {films.map((film) => (
        <div key={film.name} class="card row">
          <p>{film.name}</p>
          {button("Count it", () => countFilm(film))}
          {button("Save the video", () => save(film.name))}
          {button("Delete the video", () => remove(film.name))}
        </div>
      ))}
      <p class="soft">They are not in backups, and take up space until you delete them.</p>
    </section>
  );
}

export function HomePage() {
  const [hives = [], stills = []] = [useLive(allHives, []), useLive(allStills, [])];
  const stored = useLive(() => db.films.where({ number: 0 }).toArray(), []) ?? [];
  const films = stored.filter(({ name }) => name !== filming.value?.name);
  useEffect(() => {
    chosenColony.value ||= hives[0]?.title ?? "";
  }, [hives.length]);
  const familiar = !!(hives.length || stills.length);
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
      {hives.length > 0 && (
        <section>
          <h2>Colonies, with their latest recording</h2>
          <RecordingTable lines={hives} />
        </section>
      )}
      {films.length > 0 && <Films films={films} />}
      {stills.length > 0 && <StillList stills={stills} />}
      {familiar && <BackupReminder />}
    </>
  );
}
