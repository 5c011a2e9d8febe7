// Runs a Python script in the app's Pyodide, with numpy and the core: SCRIPT RUNTIME [FOLDER...]
// The folders are mounted as /mnt/0, /mnt/1 and so on, beginning with RUNTIME.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [script, ...folders] = process.argv.slice(2);
const python = await loadPyodide({ stdLibURL: `${folders[0]}/python_stdlib.zip` });
for (const name of ["numpy.zip", "core.zip"]) {
  python.unpackArchive(new Uint8Array(readFileSync(`${folders[0]}/${name}`)), "zip");
}
for (const [place, folder] of folders.entries()) python.mountNodeFS(`/mnt/${place}`, folder);
try {
  python.runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
