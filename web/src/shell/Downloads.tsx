import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { download } from "./files";
import { complain } from "./notices";

interface Props {
  /** A job's list of outputs, from Python. */
  outputs: { name: string; holds: string }[] | undefined;
  make(name: string): Promise<Blob>;
  /** More list items. */
  children?: ComponentChildren;
}

export function Downloads({ outputs = [], make, children }: Props) {
  const [busy, setBusy] = useState("");
  async function save(name: string) {
    setBusy(name);
    await make(name).then((content) => download(name, content), complain);
    setBusy("");
  }
  return (
    <details class="card folded screen-only">
      <summary>Downloads</summary>
      <ul class="downloads">
        {outputs.map(({ name, holds }) => (
          <li key={name}>
            <button type="button" disabled={busy === name} onClick={() => save(name)}>
              {name}
            </button>
            <span class="soft">{holds}</span>
          </li>
        ))}
        {children}
      </ul>
    </details>
  );
}
