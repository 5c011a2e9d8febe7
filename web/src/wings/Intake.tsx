/** The ways in which files arrive: picked, photographed or dropped. */

import { type Drop, DropTarget, picked } from "../shell/drop";
import { FileButton } from "../shell/files";
import { go } from "../shell/route";
import type { ColonyRow } from "../shell/store/schema";
import { measure } from "./measuring";

export function WingDrops() {
  const onDrop = (drop: Drop) => {
    go();
    measure(drop);
  };
  return <DropTarget label="Drop to measure" onDrop={onDrop} />;
}

export function IntakeButtons({ into }: { into?: ColonyRow }) {
  const onFiles = (files: File[]) => measure(picked(files), into);
  return (
    <>
      <FileButton class={into ? "" : "primary"} kind="many" onFiles={onFiles}>
        {into ? "Add pictures" : "Choose pictures"}
      </FileButton>
      <FileButton class="touch-only" kind="camera" accept="image/*" onFiles={onFiles}>
        Take a photo
      </FileButton>
      {!into && (
        <FileButton kind="folder" onFiles={onFiles}>
          Choose a folder
        </FileButton>
      )}
    </>
  );
}
