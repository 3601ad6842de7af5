/** @file Installs the service worker, and says what can be searched while the site is out of reach. */

import { blindTables } from "./blind/manifest.js";
import { byId, element } from "./page/dom.js";
import { rememberedMode } from "./page/mode.js";

// By then the page has loaded the files that are to be kept. No search can move this timer.
const INSTALL_MILLISECONDS = 1000;
// `location.href` may carry a reader key, with which no request can be made.
const HOME = new URL(".", location.origin + location.pathname).href;

const LABELS = {
  en: {
    kept: "Offline. Searches use the copy on this device, which may be out of date.",
    large:
      "Offline. This collection is too large to keep whole, so searching it needs the network.",
    hashed: "Offline. Hashed mode needs the network.",
    absent: "Offline. This device has no copy of the index yet, so searching needs the network.",
  },
  fr: {
    kept: "Hors ligne. La recherche utilise la copie de cet appareil, qui peut être périmée.",
    large:
      "Hors ligne. Cette collection est trop grande pour être gardée en entier : la recherche exige le réseau.",
    hashed: "Hors ligne. Le mode haché exige le réseau.",
    absent:
      "Hors ligne. Cet appareil n’a pas encore de copie de l’index : la recherche exige le réseau.",
  },
};
const notice = element("p", { id: "offline", class: "crawling", role: "status", hidden: "" });

byId("results").before(notice);
addEventListener("online", () => report(true));
addEventListener("offline", () => report(false));
byId("mode").addEventListener("change", () => report(notice.hidden === true));
try {
  const { serviceWorker } = navigator;
  serviceWorker.addEventListener("message", ({ data }) => report(data.isReachable));
  setTimeout(install, INSTALL_MILLISECONDS, serviceWorker);
} catch {
  // This browser has no service workers, or denies storage. The page then needs the network.
}

/** @param {ServiceWorkerContainer} container */
function install(container) {
  // Hashed mode promises no download.
  if (rememberedMode() === "hashed") return;
  container.register(`${HOME}service-worker.js`).catch(() => {});
}

/** @param {boolean} isReachable */
async function report(isReachable) {
  notice.hidden = isReachable;
  const labels = LABELS[document.documentElement.lang === "fr" ? "fr" : "en"];
  if (!isReachable) notice.textContent = labels[await holding()];
}

/** @returns {Promise<keyof typeof LABELS.en>} */
async function holding() {
  if (document.body.dataset.mode === "hashed") return "hashed";
  const kept = await globalThis.caches?.match(`${HOME}api/v1/snapshot`).catch(() => null);
  if (!kept) return "absent";
  return blindTables((await kept.json()).segments).length ? "large" : "kept";
}
