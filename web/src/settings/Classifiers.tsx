import { runJob } from "../runtime/engine";
import { FileButton } from "../shell/files";
import { complain, tell } from "../shell/notices";
import { atomically, changeSetting, db } from "../shell/store/db";
import { type Bytes, putPart } from "../shell/store/parts";

/** Without bytes, it is removed. */
const store = (name: string, bytes?: Bytes) =>
  atomically(async () => {
    await changeSetting("classifiers", (old) =>
      old.filter((other) => other !== name).concat(bytes ? name : []),
    );
    await (bytes ? putPart("classifiers", name, bytes) : db.parts.delete(["classifiers", name]));
  });

async function add([file]: File[]) {
  const [{ name }, files] = [file, new Map([[file.name, file]])];
  try {
    const classes = (await runJob("wings.app.calls.classes", { given: { name }, files })) ?? [];
    await store(name, new Uint8Array(await file.arrayBuffer()));
    tell(`Loaded, with the classes ${classes.join(", ")}.`);
  } catch (error) {
    complain(error, file.name);
  }
}

export function Classifiers({ classifiers }: { classifiers: string[] }) {
  return (
    <section class="card">
      <h2>IdentiFly classifiers</h2>
      <p>Each colony's report also gives the answer of every .dw.xml file that you load.</p>
      {classifiers.map((name) => (
        <p key={name} class="row">
          {name}
          <button type="button" onClick={() => store(name)}>
            Remove
          </button>
        </p>
      ))}
      <FileButton accept=".xml" onFiles={add}>
        Load a classifier
      </FileButton>
    </section>
  );
}
