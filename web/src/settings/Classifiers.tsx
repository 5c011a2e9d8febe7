import { toBase64 } from "../runtime/base64";
import { call } from "../runtime/engine";
import { bytesOf } from "../runtime/pictures/source";
import type { Encoded } from "../runtime/types";
import { FileButton } from "../shell/files";
import { complain, tell } from "../shell/notices";
import { changeSetting } from "../shell/store/db";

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
