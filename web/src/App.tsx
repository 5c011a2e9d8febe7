import { signal } from "@preact/signals";
import { started } from "./runtime/engine";
import { SettingsPage } from "./settings/SettingsPage";
import { JobPanel } from "./shell/JobPanel";
import { lazy } from "./shell/Lazy";
import { Notices } from "./shell/notices";
import { offline, updateWaiting } from "./shell/offline";
import { route } from "./shell/route";
import { ColonyPage } from "./wings/ColonyPage";
import { HomePage } from "./wings/HomePage";
import { WingDrops } from "./wings/Intake";
import { SheetPage } from "./wings/SheetPage";
import { WingPage } from "./wings/WingPage";

const engine = signal<"starting" | "ready" | Error>("starting");
started.then(
  () => {
    engine.value = "ready";
  },
  (error) => {
    engine.value = error;
  },
);

const EntrancePage = lazy(async () => (await import("./entrance/EntrancePage")).EntrancePage);
const FlowersPage = lazy(async () => (await import("./flowers/FlowersPage")).FlowersPage);
const JOBS = { "": "Wings", entrance: "Entrance", flowers: "Flowers" };

function WingsPage() {
  const [page, id, other] = route.value;
  if (page === "colony") return <ColonyPage key={id} id={id} />;
  if (page === "wing") return <WingPage key={id} id={id} />;
  if (page === "sheet") return <SheetPage key={id} id={id} colonyId={other} />;
  return page === "settings" ? <SettingsPage /> : <HomePage />;
}

function Page() {
  const [job, ...path] = route.value;
  if (job === "entrance") return <EntrancePage path={path} />;
  if (job === "flowers") return <FlowersPage path={path} />;
  return (
    <>
      <WingsPage />
      <WingDrops />
    </>
  );
}

function Jobs() {
  const [page = ""] = route.value;
  const current = page in JOBS || page === "settings" ? page : "";
  return (
    <nav class="jobs" aria-label="Jobs">
      {Object.entries({ ...JOBS, settings: "Settings" }).map(([job, name]) => (
        <a key={job} href={`#/${job}`} aria-current={job === current ? "page" : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

function Readiness() {
  if (engine.value instanceof Error) {
    return (
      <p class="banner" role="alert">
        beelens cannot measure here: {engine.value.message}. Reload the page, or try a current
        browser. Your records are unchanged.
      </p>
    );
  }
  const stored = {
    storing: "Storing the app on this device…",
    wings: "Wings work offline. HEIC, entrance and flowers are not stored yet",
    flowers: "Wings and flowers work offline. The entrance job is not stored yet",
    ready: "Ready, also offline",
    unavailable: "Not stored for offline use",
  };
  return (
    <p class="readiness" role="status" data-engine={engine.value}>
      {engine.value === "starting" && offline.value !== "storing"
        ? "Starting…"
        : stored[offline.value]}
      {updateWaiting.value && ". A new version starts once you close all its tabs."}
    </p>
  );
}

export function App() {
  return (
    <>
      <header class="top">
        <a class="brand" href="#/">
          <img src="icon.svg" alt="" width="32" height="32" />
          beelens
        </a>
        <Readiness />
        <Jobs />
      </header>
      <main tabIndex={-1}>
        <JobPanel />
        <Page />
      </main>
      <Notices />
    </>
  );
}
