/** The ways in which footage arrives. */
import { type Drop, picked } from "../shell/drop";
import { FileButton } from "../shell/files";
import { go } from "../shell/route";
import { chosenColony, take } from "./batch";

export function receive(drop: Drop): void {
  go("entrance");
  take(drop, chosenColony.value);
}

export function Intake() {
  const onFiles = (files: File[]) => receive(picked(files));
  return (
    <>
      <FileButton class="primary" kind="many" onFiles={onFiles}>
        Choose videos or pictures
      </FileButton>
      <a class="button" href="#/entrance/camera">
        Start the camera
      </a>
      <FileButton kind="folder" onFiles={onFiles}>
        Choose a folder
      </FileButton>
    </>
  );
}
