/**
 * @file The service worker of a collection that is downloaded whole. It gives the pages from a copy
 * when, and only when, the network fails.
 *
 * It keeps a fixed list of files and `/collection`, which are the same for every visitor. Snapshots
 * are kept by `engine/snapshot/files.js`, with their manifest. It answers nothing else, so searches
 * and documents pass it by. A site with a reader key is not kept, as a copy would ask for none.
 *
 * It is not a module, so that checking for a newer one takes one request. `app/site/web_app.py`
 * puts `site` before it.
 */

/** @type {any} The types of a service worker cannot be loaded beside those of a page. */
const worker = self;
/** @type {{ release: string, files: Record<string, string> }} Each file has its digest. */
const { release, files } = worker.site;

const HOME = worker.registration.scope;
const COPIES = `hushfind pages ${HOME} `;
const COPY = COPIES + release;
const SNAPSHOT_FILES = `hushfind ${HOME}api/v1/`;
const LOG_FILES = `hushfind log ${HOME}api/v1/`;
const FIRST_PAGE = "index.html";
const COLLECTION = "api/v1/collection";
const MANIFEST = "api/v1/snapshot";
const RELEASE_HEADER = "hushfind-release";
const REFUSALS = [401, 403];
const TOO_MANY_REQUESTS = 429;

worker.addEventListener("install", (/** @type {any} */ event) => {
  event.waitUntil(Promise.all([route(event), makeCopy()]).then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (/** @type {any} */ event) => {
  event.waitUntil(dropOlderCopies());
});

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  /** @type {Request} */
  const { url, method, headers } = event.request;
  if (method !== "GET" || !url.startsWith(HOME) || headers.has("authorization")) return;
  const path = url.slice(HOME.length).split(/[?#]/)[0] || FIRST_PAGE;
  if (path === COLLECTION || path === MANIFEST || Object.hasOwn(files, path)) {
    event.respondWith(answer(event, path));
  }
});

/**
 * Where the browser can, has it send the rest of the API and the console straight to the network,
 * so that neither waits for this worker to wake.
 * @param {any} event
 */
async function route(event) {
  /** @type {(source: string) => (urlPattern: string) => object} */
  const to = (source) => (urlPattern) => ({ condition: { urlPattern }, source });
  await event.addRoutes?.([
    ...[COLLECTION, MANIFEST].map(to("fetch-event")),
    ...["api/*", "admin*"].map(to("network")),
  ]);
}

async function makeCopy() {
  const collection = await fetch(COLLECTION, { credentials: "omit" });
  if (!collection.ok) throw new Error("This site is not open to all, so no copy of it is kept.");
  const copy = await caches.open(COPY);
  await copy.put(COLLECTION, collection);
  // One at a time, to leave the page its connections. A copy that has the first page is whole.
  for (const path of [...Object.keys(files).filter((path) => path !== FIRST_PAGE), FIRST_PAGE]) {
    await copy.put(path, await fetchFile(path));
  }
}

/**
 * Returns a file of this release. The browser already holds most of them.
 * @param {string} path
 */
async function fetchFile(path) {
  const url = path === FIRST_PAGE ? HOME : path;
  const held = await fetch(url, { integrity: files[path], cache: "force-cache" }).catch(() => null);
  if (held) return held;
  const fresh = await fetch(url, { cache: "reload" });
  if (fresh.headers.get(RELEASE_HEADER) === release) return fresh;
  throw new Error(`${path} could not be had. The next visit tries again.`);
}

async function dropOlderCopies() {
  for (const name of await caches.keys()) {
    if (name.startsWith(COPIES) && name !== COPY) await caches.delete(name);
  }
}

/**
 * @param {any} event
 * @param {string} path
 */
async function answer(event, path) {
  /** @type {?Response} */
  const fresh = await fetch(event.request).catch(() => null);
  if (path === COLLECTION) event.waitUntil(tell(event.clientId, Boolean(fresh)));
  if (!fresh) return (await kept(path)) ?? Response.error();
  if (REFUSALS.includes(fresh.status)) return obey(fresh, event.request);
  if (Object.hasOwn(files, path)) await followRelease(fresh, event);
  if (path === COLLECTION && fresh.ok && (await caches.has(COPY))) {
    const newest = fresh.clone();
    event.waitUntil(caches.open(COPY).then((copy) => copy.put(COLLECTION, newest)));
  }
  return fresh;
}

/** @param {string} path */
function kept(path) {
  const cacheName = path === MANIFEST ? SNAPSHOT_FILES : COPY;
  return caches.match(path, { cacheName, ignoreVary: true });
}

/**
 * Erases the copy, the snapshot, the log's files and this worker.
 * @param {Response} refusal
 * @param {Request} request
 */
async function obey(refusal, request) {
  // Only once: a page that has since been given the key may keep its snapshot.
  if (await caches.delete(COPY)) await caches.delete(SNAPSHOT_FILES);
  await caches.delete(LOG_FILES);
  const isGone = await worker.registration.unregister();
  // The browser then asks again by itself, and prompts for the key.
  return isGone && request.mode === "navigate" ? Response.redirect(request.url) : refusal;
}

/**
 * Drops the copy as soon as the server has another release, so that no page mixes two. The browser
 * then fetches that release's worker. Where something else is served now, there will be none.
 * @param {Response} file
 * @param {any} event
 */
async function followRelease(file, event) {
  if (file.status >= 500 || file.status === TOO_MANY_REQUESTS) return;
  const served = file.headers.get(RELEASE_HEADER);
  if (served !== release) await caches.delete(COPY);
  if (served === null) await worker.registration.unregister();
  // After an upgrade that was taken back, this worker stays, and has no copy.
  if (served === release && event.request.mode === "navigate") {
    event.waitUntil(kept(FIRST_PAGE).then(async (page) => page ?? makeCopy()));
  }
}

/**
 * @param {string} clientId
 * @param {boolean} isReachable
 */
async function tell(clientId, isReachable) {
  (await worker.clients.get(clientId))?.postMessage({ isReachable });
}
