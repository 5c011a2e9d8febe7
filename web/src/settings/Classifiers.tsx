import { toBase64 } from "../core/base64";
import { call } from "../core/engine";
import type { Encoded } from "../core/types";
import { bytesOf } from "../host/pictures/source";
import { changeSetting } from "../store/db";
import { FileButton } from "../ui/files";
import { complain, tell } from "../ui/notices";

// More than the core accepts, so that it is the one to refuse, without a huge file being read.
const READ_BYTES = 11e6;

const without = (name: string) => (all: Encoded[]) => all.filter((other) => other.name !== name);

async function add([file]: File[]) {
  const classifier = { name: file.name, base64: toBase64(await bytesOf(file, 0, READ_BYTES)) };
  try {
    const classes = await call("classes", classifier);
    await changeSetting("classifiers", (old) => [...without(file.name)(old), classifier]);
    tell(`Loaded, with the classes ${classes.join(", ")}.`);
  } catch (error) {
    complain(error, file.name);
  }
}

export function Classifiers({ classifiers }: { classifiers: Encoded[] }) {
  return (
    <section class="card">
      <h2>IdentiFly classifiers</h2>
      <p>Each colony's report also gives the answer of every .dw.xml file that you load.</p>
      {classifiers.map(({ name }) => (
        <p key={name} class="row">
          {name}
          <button type="button" onClick={() => changeSetting("classifiers", without(name))}>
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
