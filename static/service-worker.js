// Keeps one whole build for offline use. static/boot.js registers it with the build's stamp in its address, so a
// redeploy installs a new one. Every file of a build has a hash or that stamp in its address, so two never mix.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PATIENCE_MS = 2500;
const { scope } = worker.registration;
const query = new URL(location.href).searchParams;
const STAMP = query.get("v") ?? "";
// One origin may hold several playgrounds.
const PREFIX = `openenv-playground:${scope}:`;
const PAGE = `${scope}index.html`;
const LESSONS = `${scope}lessons/`;
const PYTHON = `${scope}python/`;
const FULL_BUILD = ["playground-full.js", "playground-full_bg.wasm", "worker.js"];

/**
 * @param {string} url
 * @returns {Promise<Response>} without the mark of a redirect, which a navigation would refuse
 */
async function download(url) {
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return new Response(await response.blob(), {
    headers: { "content-type": response.headers.get("content-type") ?? "" },
  });
}

/** @returns {Promise<void>} */
async function keepBuild() {
  const page = await download(PAGE);
  const named = (await page.clone().text()).match(/(?<=\.\/)(playground-page|icon)[\w.?=-]*/g) ?? [];
  const stamped = [...FULL_BUILD, ...query.getAll("file")].map((name) => `${name}?v=${STAMP}`);
  const urls = [...new Set([...named, ...stamped])].map((name) => scope + name);
  const files = await Promise.all(urls.map(download));
  // Half-way through a deploy, a host has files of two builds. The next visit tries again.
  const modules = await Promise.all(
    files.filter((_, at) => urls[at].includes(".wasm")).map((file) => file.clone().text()),
  );
  if (modules.length !== 2 || !modules.every((text) => text.includes(STAMP))) throw new Error("another build is up");

  await renewPython();
  const cache = await caches.open(PREFIX + STAMP);
  await Promise.all(urls.map((url, at) => cache.put(url, files[at])));
  await cache.put(PAGE, page);
  // A teacher's mistake in a lesson must not cost the rest.
  await keepLessons().catch(() => {});
  await worker.skipWaiting();
}

/**
 * Brings whatever static/sandbox.js has kept of Python up to this build, so that what worked offline still does.
 * @returns {Promise<void>}
 */
async function renewPython() {
  const cache = await caches.open(`openenv-playground-python:${PYTHON}`);
  const kept = (await cache.keys()).map(({ url }) => url.split("?")[0]);
  if (!kept.includes(`${PYTHON}runtime.json`)) return;
  const listingUrl = `${PYTHON}runtime.json?v=${STAMP}`;
  const listing = await fetch(listingUrl);
  // This build has no Python.
  if (listing.status === 404) return;
  /** @type {Record<string, { name: string, hash: string }[]>} */
  const parts = await listing.clone().json();
  const wanted = Object.values(parts).filter((files) => files.some(({ name }) => kept.includes(PYTHON + name)));
  const urlOf = (/** @type {{ name: string, hash: string }} */ { name, hash }) => `${PYTHON}${name}?v=${hash}`;
  const urls = wanted.flat().map(urlOf);
  await Promise.all(urls.map(async (url) => (await cache.match(url)) ?? cache.put(url, await download(url))));
  await cache.put(listingUrl, listing);
  // The page may have kept further parts in the meantime.
  const current = [listingUrl, ...Object.values(parts).flat().map(urlOf)];
  const old = (await cache.keys()).filter(({ url }) => !current.includes(url));
  await Promise.all(old.map((request) => cache.delete(request)));
}

/** @returns {Promise<void>} */
async function keepLessons() {
  const { lessons } = await (await keepLesson(`${LESSONS}index.json`)).json();
  await Promise.allSettled(lessons.map((/** @type {string} */ id) => keepLesson(`${LESSONS}${id}.json`)));
}

/**
 * Lessons change without a new build.
 * @param {string} url
 * @returns {Promise<Response>}
 */
async function keepLesson(url) {
  const response = await fetch(url, { cache: "no-cache" });
  if (response.ok) await (await caches.open(PREFIX + STAMP)).put(url, response.clone()).catch(() => {});
  return response;
}

/** @returns {Promise<void>} */
async function dropOldBuilds() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + STAMP);
  // The latest stays, for a tab that is still open on it.
  await Promise.all(old.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * @param {Promise<Response>} fetched
 * @param {string} url of the kept copy, for a host that is down, slow or broken
 * @returns {Promise<Response>}
 */
async function newest(fetched, url) {
  const answered = fetched.catch(() => undefined);
  const kept = await caches.match(url, { cacheName: PREFIX + STAMP });
  if (!kept) return fetched;
  const response = await Promise.race([answered, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  return response && response.status < 500 ? response : kept;
}

worker.addEventListener("install", (event) => event.waitUntil(keepBuild()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldBuilds()));
worker.addEventListener("fetch", (event) => {
  const { url, method, mode } = event.request;
  const [path] = url.split(/[?#]/);
  if (method !== "GET" || !url.startsWith(scope)) return;
  if (mode === "navigate") {
    if (path !== scope && path !== PAGE) return;
    event.respondWith(newest(fetch(url, { cache: "no-cache", redirect: "manual" }), PAGE));
  } else if (path.startsWith(LESSONS)) {
    event.respondWith(newest(keepLesson(url), url));
  } else {
    event.respondWith(caches.match(url).then((kept) => kept ?? fetch(event.request)));
  }
});
