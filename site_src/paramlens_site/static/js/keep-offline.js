/** The first answers come before the service worker. */
const PAUSE_MS = 1000;

/**
 * Ask the browser to keep the site. Only a hosted page in its own tab does, once the engine is
 * here: the service worker then finds the runtime in the HTTP cache, and never competes with it.
 */
export function keepOffline() {
  if (parent !== window || location.protocol === "file:") return;
  setTimeout(() => {
    try {
      navigator.serviceWorker.register("service-worker.js").catch(() => {});
    } catch {
      // There is none over plain HTTP, or with storage blocked. The page does not need it.
    }
  }, PAUSE_MS);
}
