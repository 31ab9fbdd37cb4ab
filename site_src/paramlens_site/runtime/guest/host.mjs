// Usage: node host.mjs PYODIDE_FOLDER SCRIPT.py WORKING_FOLDER
// Python starts as it does in the page, so that a script sees the same modules loaded.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { startPython } from "../../static/js/python.mjs";

const [runtime = "", script = "", folder = ""] = process.argv.slice(2);
/** @param {string} name */
const read = async (name) => readFileSync(join(runtime, name));
try {
  createRequire(import.meta.url)(join(runtime, "pyodide.asm.js"));
  const wasm = read("pyodide.asm.wasm").then(WebAssembly.compile);
  const python = await startPython(wasm, read("python_stdlib.zip"), { PYTHONHASHSEED: "0" });
  python.FS.mkdirTree("/folder");
  python.FS.mount(python.FS.filesystems.NODEFS, { root: folder }, "/folder");
  python.FS.chdir("/folder");
  const failed = python._PyRun_SimpleString(python.stringToNewUTF8(readFileSync(script, "utf8")));
  process.exit(failed ? 1 : 0); // The runtime holds a message port open, so Node would wait.
} catch (error) {
  console.error(String(error)); // Left to itself, Node would print a megabyte of minified source.
  process.exit(1);
}
