import "./entrance.css";
import { DropTarget } from "../shell/drop";
import { CameraPage } from "./CameraPage";
import { HivePage } from "./HivePage";
import { HomePage } from "./HomePage";
import { receive } from "./Intake";
import { RecordingPage } from "./RecordingPage";
import { StillPage } from "./StillPage";

function Page({ page, id }: { page: string; id: string }) {
  if (page === "recording") return <RecordingPage key={id} id={id} />;
  if (page === "picture") return <StillPage key={id} id={id} />;
  if (page === "colony") return <HivePage key={id} id={id} />;
  return page === "camera" ? <CameraPage key={id} id={id} /> : <HomePage />;
}

/** `path` is what follows `#/entrance` in the address. */
export function EntrancePage({ path: [page, id] }: { path: string[] }) {
  return (
    <>
      <Page page={page} id={id} />
      <DropTarget label="Drop to count" onDrop={receive} />
    </>
  );
}
