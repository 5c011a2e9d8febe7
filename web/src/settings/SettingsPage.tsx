import { useLive } from "../shell/hooks";
import { readSettings } from "../shell/store/db";
import { Backup } from "./Backup";
import { Classifiers } from "./Classifiers";
import { Limits } from "./Limits";
import { Models } from "./Models";

export function SettingsPage() {
  const settings = useLive(readSettings, []);
  return (
    <>
      <h1>Settings</h1>
      <Backup />
      {settings && <Limits edited={settings.edited} />}
      {settings && <Classifiers classifiers={settings.classifiers} />}
      <Models />
      <p class="soft">
        beelens is free software under the Apache License 2.0. It learned from wings of Oleksa and
        colleagues (2022), and compares with the colonies of Nawrocka and colleagues (2018).{" "}
        <a href="runtime/licences.txt">Licences of its parts</a>
      </p>
    </>
  );
}
