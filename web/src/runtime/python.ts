/** Starts Pyodide with numpy and the Python core. */
import { loadPyodide, type PyodideAPI } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import { fetchBytes } from "./models";

export async function startPython(runtime: string): Promise<PyodideAPI> {
  const [python, ...archives] = await Promise.all([
    loadPyodide({ indexURL: runtime, lockFileContents: JSON.stringify({ info, packages: {} }) }),
    fetchBytes(`${runtime}numpy.zip`),
    fetchBytes(`${runtime}core.zip`),
  ]);
  for (const archive of archives) python.unpackArchive(archive, "zip");
  return python;
}
