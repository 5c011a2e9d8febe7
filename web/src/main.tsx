import "../../beelens/core/report.css";
import "./shell/app.css";
import "./wings/wings.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { busy, startEngine, started } from "./runtime/engine";
import { complain } from "./shell/notices";
import { storeApp, storeRest } from "./shell/offline";
import { ownModels } from "./shell/store/models";

addEventListener("unhandledrejection", (event) => complain(event.reason));
// A file dropped where no job takes it would replace the page.
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault());
render(<App />, document.getElementById("app") as HTMLElement);
storeApp().then(() => startEngine(ownModels));

/** The rest of the app waits for a lull this long, so that it never holds up a first result. */
const LULL_MS = 2000;
started.then(
  () => {
    addEventListener("online", storeRest);
    effect(() => {
      const timer = busy.value ? undefined : setTimeout(storeRest, LULL_MS);
      return () => clearTimeout(timer);
    });
  },
  () => {},
);
