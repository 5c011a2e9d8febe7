import { DropTarget } from "../shell/drop";
import { CameraPage } from "./CameraPage";
import { RunPage } from "./RunPage";
import { StudyPage } from "./StudyPage";
import { take } from "./watching";
import "./flowers.css";

/** `path` is what follows `#/flowers` in the address. */
export function FlowersPage({ path: [page, id] }: { path: string[] }) {
  return (
    <>
      {page === "run" ? (
        <RunPage key={id} id={id} />
      ) : page === "camera" ? (
        <CameraPage key={id} id={id} />
      ) : (
        <StudyPage />
      )}
      <DropTarget label="Drop to find visits" onDrop={take} />
    </>
  );
}
