/** The ways in which files arrive: picked, photographed or dropped. */
import type { ColonyRow } from "../store/schema";
import { type Drop, DropTarget, picked } from "../ui/drop";
import { FileButton } from "../ui/files";
import { go } from "../ui/route";
import { measure } from "./batch";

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
