/** @file Installs a service worker, and says what can be searched while the site is out of reach. */

import { inTime } from "./engine/runtime/browser.js";
import { blindTables } from "./engine/wire/snapshot.js";
import { chosen } from "./language.js";
import { byId, element } from "./page/common/dom.js";

const WAITING_SECONDS = 2; // By then a link has its results, which an install would slow.
const SETTLED_SECONDS = 300;
// `location.href` may carry a reader key, with which no request can be made.
const HOME = new URL(".", location.origin + location.pathname).href;
const WORKERS = {
  kept: { script: "service-worker.js", scope: HOME },
  large: { script: "needs-network.js", scope: `${HOME}index.html` },
};

const labels = chosen(
  {
    kept: "Offline. Searches use the copy on this device, which may be out of date.",
    large:
      "Offline. This collection is too large to keep whole, so searching it needs the network.",
    hashed: "Offline. Hashed mode needs the network.",
    absent: "Offline. This device has no copy of the index yet, so searching needs the network.",
  },
  {
    kept: "Hors ligne. La recherche utilise la copie de cet appareil, qui peut être périmée.",
    large:
      "Hors ligne. Cette collection est trop grande pour être gardée en entier : la recherche exige le réseau.",
    hashed: "Hors ligne. Le mode haché exige le réseau.",
    absent:
      "Hors ligne. Cet appareil n’a pas encore de copie de l’index : la recherche exige le réseau.",
  },
);
const notice = element("p", { id: "offline", class: "crawling", role: "status", hidden: "" });

byId("results").before(notice);
addEventListener("online", () => report(true));
addEventListener("offline", () => report(false));
byId("mode").addEventListener("change", () => report(notice.hidden === true));
try {
  const { serviceWorker } = navigator;
  serviceWorker.addEventListener("message", ({ data }) => report(data.isReachable));
  followSize(serviceWorker);
} catch {
  // This browser has no service workers, or denies storage. The page then needs the network.
}

/**
 * Keeps the worker that suits the snapshot, once there is one. No search can move this timer.
 * @param {ServiceWorkerContainer} container
 */
async function followSize(container) {
  let installed = "";
  // The first snapshot found may be that of the last visit, so slow down by steps.
  for (let seconds = WAITING_SECONDS; ;) {
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    const held = await holding();
    if (installed) seconds = Math.min(2 * seconds, SETTLED_SECONDS);
    if (held === installed || !(held === "kept" || held === "large")) continue;
    installed = held;
    await install(container, held).catch(() => {}); // The next visit tries again.
  }
}

/**
 * @param {ServiceWorkerContainer} container
 * @param {keyof typeof WORKERS} held
 */
async function install(container, held) {
  const other = WORKERS[held === "kept" ? "large" : "kept"];
  const before = await container.getRegistration(other.scope);
  if (before?.scope === other.scope) await before.unregister();
  for (const name of held === "large" ? await caches.keys() : []) {
    if (name.startsWith(`hushfind pages ${HOME} `)) await caches.delete(name);
  }
  const { script, scope } = WORKERS[held];
  await container.register(HOME + script, { scope });
}

/** @param {boolean} isReachable */
async function report(isReachable) {
  notice.hidden = isReachable;
  if (!isReachable) notice.textContent = labels[await holding()];
}

/** @returns {Promise<keyof typeof labels>} */
async function holding() {
  if (document.body.dataset.mode === "hashed") return "hashed";
  try {
    const kept = await inTime(caches.match(`${HOME}api/v1/snapshot`));
    if (!kept) return "absent";
    return blindTables((await kept.json()).segments).length ? "large" : "kept";
  } catch {
    return "absent"; // This browser denies storage.
  }
}
