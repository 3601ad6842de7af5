/**
 * @file The service worker of a collection that is read blindly. It keeps nothing, and only has the
 * installed app say why it cannot open offline.
 *
 * Its scope is the app's first page alone. A wider one would take in the search engine's worker,
 * whose every round Chromium would then pass through here, whatever routes were set.
 */

const NOTICE = `<!doctype html>
<html lang="en">
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <meta name="color-scheme" content="light dark" />
  <title>Offline · Hors ligne</title>
  <body style="max-width: 30rem; margin: 20vh auto; padding: 1rem; font: 1rem/1.5 system-ui">
    <h1>Offline</h1>
    <p>This collection is too large to keep whole, so searching it needs the network.</p>
    <h1 lang="fr">Hors ligne</h1>
    <p lang="fr">Cette collection est trop grande pour être gardée : la recherche exige le réseau.</p>
  </body>
</html>`;

/** @type {any} */
const scope = self;

scope.addEventListener("install", () => scope.skipWaiting());

scope.addEventListener("fetch", (/** @type {any} */ event) => {
  if (event.request.mode === "navigate") event.respondWith(pageOrNotice(event.request));
});

/** @param {Request} request */
async function pageOrNotice(request) {
  const page = await fetch(request).catch(() => null);
  if (!page)
    return new Response(NOTICE, { headers: { "Content-Type": "text/html;charset=utf-8" } });
  // With this worker gone, the browser asks again by itself, and prompts for the reader key.
  const isGone = page.status === 401 && (await scope.registration.unregister());
  return isGone ? Response.redirect(request.url) : page;
}
