import "../../beelens/core/report.css";
import "./shell/app.css";
import "./wings/wings.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { busy, startEngine, started } from "./runtime/engine";
import { complain } from "./shell/notices";
import { offline, storeApp, storeRest } from "./shell/offline";
import { jobs, underWay } from "./shell/queue";
import { ownModels } from "./shell/store/models";

addEventListener("unhandledrejection", (event) => complain(event.reason));
// A file dropped where no job takes it would replace the page.
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault());
render(<App />, document.getElementById("app") as HTMLElement);
storeApp().then(() => startEngine(ownModels));

/** Each further turn of storing waits for a lull this long, so that it never holds up a first result. */
const LULL_MS = 2000;
started.then(
  () => {
    addEventListener("online", storeRest);
    effect(() => {
      const wait = busy.value || jobs.value.some(underWay) || offline.value === "ready";
      const timer = wait ? undefined : setTimeout(storeRest, LULL_MS);
      return () => clearTimeout(timer);
    });
  },
  () => {},
);
