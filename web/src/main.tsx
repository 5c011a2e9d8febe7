import "../../beelens/report/report.css";
import "./ui/app.css";
import "./wings/wings.css";
import { render } from "preact";
import { App } from "./App";
import { startEngine } from "./core/engine";
import { storeApp } from "./offline";
import { complain } from "./ui/notices";

addEventListener("unhandledrejection", (event) => complain(event.reason));
render(<App />, document.getElementById("app") as HTMLElement);
storeApp().then(startEngine);
