// Keeps one deployment of the site for use offline.
//
// Pages come from the network when there is one. They name their scripts by content, so a page
// can only ever meet its own. A deployment is stored whole and checked, or not at all.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** Sites on one host share its caches. */
const PREFIX = `paramlens ${scope} `;
const CACHE = PREFIX + deployment.version;
/** A line that is this slow is treated as none, if there is a copy to show. */
const PATIENCE_MS = 4000;

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));

worker.addEventListener("fetch", (event) => {
  const { url, method, mode } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  const path = url
    .slice(scope.length)
    .replace(/[?#].*/, "")
    .replace(/(^|\/)$/, "$1index.html");
  if (mode === "navigate") event.waitUntil(forgetOthers());
  // Many hosts serve a page without its extension.
  const file = [path, `${path}.html`].find(
    (name) => deployment.others.includes(name) || Object.hasOwn(deployment.pages, name),
  );
  if (path.startsWith("assets/")) event.respondWith(asset(event.request));
  else if (file) event.respondWith(newest(event, file));
});

async function install() {
  const assets = Object.entries(deployment.assets).map(async ([path, integrity]) => {
    const known = await caches.match(path);
    // The HTTP cache may hold a download that was cut short.
    const again = () => fetch(path, { integrity, cache: "reload" });
    const fetched = () => fetch(path, { integrity, cache: "force-cache" }).catch(again);
    return { path, response: known ?? (await fetched()) };
  });
  // Not by hash, since some hosts add to a page. It is this deployment's if it names its script.
  const pages = Object.entries(deployment.pages).map(async ([path, mark]) => {
    const fetched = await fetch(path, { cache: "no-cache" });
    const text = await fetched.text();
    if (!fetched.ok || !text.includes(mark)) throw new Error(`${path} is another deployment's`);
    // A new response, because one that was redirected cannot answer a navigation.
    const headers = { "Content-Type": fetched.headers.get("Content-Type") ?? "text/html" };
    return { path, response: new Response(text, { headers }) };
  });
  const files = await Promise.all([...assets, ...pages]);
  const cache = await caches.open(CACHE);
  await Promise.all(files.map(({ path, response }) => cache.put(path, response)));
  await Promise.allSettled(deployment.others.map((path) => keepIfRead(cache, path)));
  await worker.skipWaiting();
}

/** What was read under an older deployment is kept as it is now. @param {Cache} cache @param {string} path */
async function keepIfRead(cache, path) {
  if (!(await caches.match(path))) return;
  const fetched = await fetch(path, { cache: "no-cache" });
  if (fetched.ok) await cache.put(path, new Response(fetched.body, fetched));
}

async function activate() {
  await worker.clients.claim();
  await forgetOthers();
}

/** Older deployments go once no other tab can still want their scripts. */
async function forgetOthers() {
  const { installing, waiting } = worker.registration;
  if (installing || waiting || (await worker.clients.matchAll()).length > 1) return;
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  // They are listed from the oldest.
  const older = names.slice(0, Math.max(0, names.indexOf(CACHE)));
  await Promise.all(older.map((name) => caches.delete(name)));
}

/** @param {Request} request */
const asset = async (request) =>
  (await caches.match(request.url, { ignoreSearch: true })) ?? fetch(request);

/** @param {FetchEvent} event @param {string} path */
async function newest(event, path) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(path);
  const fetched = fetch(event.request).then((response) => {
    if (response.ok && !response.redirected && !(path in deployment.pages)) {
      cache.put(path, response.clone()).catch(() => {});
    }
    return response;
  });
  // What was read before this worker was installed may still be in the HTTP cache.
  const stored = async () =>
    kept ??
    fetch(event.request.url, { cache: "only-if-cached", mode: "same-origin" }).then(
      (copy) => (copy.ok ? new Response(copy.body, copy) : undefined),
      () => undefined,
    );
  const answer = fetched.then(
    async (response) => (response.status >= 500 && (await stored())) || response,
    async () => (await stored()) ?? unvisited(event.request),
  );
  if (!kept) return answer;
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([answer, late]);
}

/** @param {Request} request */
function unvisited({ mode }) {
  if (mode !== "navigate") return Response.error();
  const headers = { "Content-Type": "text/html; charset=utf-8" };
  const page = deployment.offlinePage.replaceAll(deployment.rootMark, new URL(scope).pathname);
  return new Response(page, { status: 503, headers });
}

export {};
