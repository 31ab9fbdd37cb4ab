// Runs after Pyodide's own script, in a classic worker: module workers fail on opaque origins.
/** @import { FromWorker, ToWorker } from "./types" */
import { importFunction, startPython } from "./python.mjs";
import { unpack } from "./unpack.js";

/** See paramlens/hosts/page/opening.py. */
const ATTACHED = "/attached";

/** @param {FromWorker} message */
const post = (message) => self.postMessage(message);

/** @param {unknown} error */
const fail = (error) => post({ failure: error instanceof Error ? error.message : String(error) });

/** @type {Record<string, (packed: string) => void>} */
const deliver = {};

/** @param {string} name @returns {Promise<Uint8Array<ArrayBuffer>>} */
async function arrival(name) {
  const packed = await new Promise((resolve) => {
    deliver[name] = resolve;
  });
  try {
    return new Uint8Array(await new Response(unpack(packed)).arrayBuffer());
  } catch {
    throw new Error("a download is damaged");
  }
}

const started = startPython(arrival("wasm").then(WebAssembly.compile), arrival("library")).then(
  (python) => ({ python, serve: importFunction(python, "paramlens.hosts.page.worker", "serve") }),
);
started.then(() => post({ ready: true }), fail);
self.addEventListener("unhandledrejection", (event) => fail(event.reason));

/** See paramlens/hosts/page/worker.py for what comes back. @param {string} request @returns {Promise<string>} */
async function answer(request) {
  const { python, serve } = await started;
  const reply = serve(request);
  if (reply.startsWith("{")) return reply;
  if (!reply.startsWith("/")) throw new Error(reply);
  post({ needs: "late" });
  python.FS.writeFile(reply, await arrival("late"));
  return answer(request);
}

/** @param {MessageEvent<ToWorker>} event */
self.onmessage = async ({ data }) => {
  if ("payload" in data) return deliver[data.payload]?.(data.packed);
  post({ working: true });
  const { FS } = (await started).python;
  // Bytes reach Python as a file, which is many times quicker than as text.
  if (data.attached) FS.writeFile(ATTACHED, new Uint8Array(data.attached));
  post({ reply: await answer(data.request) });
  if (data.attached) FS.unlink(ATTACHED);
};
