// Asks the browser to keep the site. Only a hosted page in its own tab does, once the engine is
// here: the service worker then finds the runtime in the HTTP cache, and never competes with it.

/** The first answers come first. */
const PAUSE_MS = 1000;

export function keepOffline() {
  if (parent === window && document.querySelector("[rel=manifest]")) setTimeout(register, PAUSE_MS);
}

function register() {
  try {
    navigator.serviceWorker.register("service-worker.js").catch(() => {});
  } catch {
    // There is none over plain HTTP, or with storage blocked. The page does not need it.
  }
}
