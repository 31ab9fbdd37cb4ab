// Runs after Pyodide's own scripts, in a classic worker: module workers fail on opaque origins.
/** @import { FromWorker, ToWorker } from "./types" */
import { unpack } from "./unpack.js";

/** @param {FromWorker} message */
const post = (message) => self.postMessage(message);

/** @param {unknown} error */
function fail(error) {
  const lines = (error instanceof Error ? error.message : String(error)).trim().split("\n");
  post({ failure: lines.at(-1) ?? "" });
}

/** @type {Record<string, (packed: string) => void>} */
const deliver = {};
/** @param {string} name @returns {Promise<string>} */
const arrival = (name) =>
  new Promise((resolve) => {
    deliver[name] = resolve;
  });
const wasm = arrival("wasm");
const library = arrival("library");

// Pyodide fetches its two files. They come from the page instead, and the network is out of reach.
self.fetch = async (url) => {
  if (!String(url).endsWith(".wasm")) return new Response(unpack(await library));
  return new Response(unpack(await wasm), { headers: { "Content-Type": "application/wasm" } });
};

// If the wasm is bad, Pyodide only logs a warning and then waits for ever.
const { instantiateStreaming } = WebAssembly;
WebAssembly.instantiateStreaming = (source, imports) => {
  const result = instantiateStreaming(source, imports);
  result.catch(fail);
  return result;
};

const runtime = loadPyodide({
  indexURL: "payload:/",
  packageBaseUrl: "payload:/",
  lockFileContents: self.pyodideLock,
});
const engine = runtime.then((pyodide) => pyodide.pyimport("paramlens.page.engine").answer);
engine.then(() => post({ ready: true }), fail);
self.addEventListener("unhandledrejection", (event) => fail(event.reason));

let hasLateModules = false;

/** The modules that the first figure does not need are fetched when one is first missed. @param {string} request */
async function answer(request) {
  try {
    return (await engine)(request);
  } catch (error) {
    if (hasLateModules || !/ModuleNotFoundError|ImportError/.test(String(error))) throw error;
  }
  hasLateModules = true;
  post({ needs: "late" });
  const archive = await new Response(unpack(await arrival("late"))).arrayBuffer();
  const pyodide = await runtime;
  pyodide.FS.writeFile("/late.zip", new Uint8Array(archive));
  pyodide.pyimport("paramlens.page.late_modules").install("/late.zip");
  return (await engine)(request);
}

/** @param {MessageEvent<ToWorker>} event */
self.onmessage = async ({ data }) => {
  if ("payload" in data) deliver[data.payload]?.(data.packed);
  else post({ reply: await answer(data.request) });
};
