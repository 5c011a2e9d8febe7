import { started } from "../runtime/engine";
import { InputError } from "../runtime/errors";
import { checkedGraph } from "../runtime/models";
import { FileButton } from "../shell/files";
import { useLive } from "../shell/hooks";
import { complain, tell } from "../shell/notices";
import { db } from "../shell/store/db";
import { addModel, deleteModel } from "../shell/store/models";

/** By stem: what the model is for, and an input that it must take. */
const KINDS: Record<string, { job: string; shape: number[] }> = {
  landmarks: { job: "Wings", shape: [1, 1, 256, 768] },
  pose: { job: "Bees at the entrance", shape: [1, 3, 64, 96] },
  ramp: { job: "The ramp", shape: [1, 3, 192, 192] },
  visitors: { job: "Bees on flowers", shape: [2, 3, 64, 96] },
};
const MAX_BYTES = 50e6;

async function use(files: File[]) {
  const named = (name: string) => files.find((file) => file.name === name);
  const stem = Object.keys(KINDS).find((one) => named(`${one}.onnx`));
  const [graph, text] = [named(`${stem}.onnx`), named(`${stem}.json`)];
  if (!stem || !graph || !text) {
    throw new InputError("choose a release's .onnx file together with the .json of the same name");
  }
  if (graph.size + text.size > MAX_BYTES) {
    throw new InputError(`a model may be ${MAX_BYTES / 1e6} MB at most`);
  }
  const [metadata, bytes] = [await text.text(), new Uint8Array(await graph.arrayBuffer())];
  const release = { metadata: JSON.parse(metadata), graph: bytes };
  if (typeof release.metadata?.version !== "string")
    throw new Error(`${stem}.json gives no version`);
  await checkedGraph(stem, release);
  const { core } = await started;
  await core.useRelease("trial", release);
  await core.time("trial", KINDS[stem].shape, 1);
  await addModel(stem, metadata, bytes);
  tell("New results are made with your model. Earlier ones stay as they are.");
}

export function Models() {
  const own = useLive(() => db.models.toArray(), []) ?? [];
  return (
    <section class="card">
      <h2>Your own models</h2>
      <p>Choose the .onnx and .json files of a release that was made from your corrections.</p>
      {own.map(({ id, metadata }) => (
        <p key={id} class="row">
          {KINDS[id]?.job}: {JSON.parse(metadata).version}
          <button type="button" onClick={() => deleteModel(id)}>
            Use the built-in one
          </button>
        </p>
      ))}
      <FileButton
        accept=".onnx,.json"
        kind="many"
        onFiles={(files) => use(files).catch((error) => complain(error, "That model"))}
      >
        Load a model
      </FileButton>
    </section>
  );
}
