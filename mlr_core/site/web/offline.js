// The service worker. The build puts BUILD, its version and the files that it needs at once, above this line.

const FAMILY = `softmax-lab ${registration.scope} `;
const STORE = FAMILY + BUILD.version;
const TYPES = { js: "text/javascript", wasm: "application/wasm", html: "text/html; charset=utf-8" };
// Milliseconds that the host has to send the page, before the stored one is shown.
const HOST_TIMEOUT = 4000;

/**
 * Fetches a file and wraps it in a new response. A browser refuses a page that was redirected, and a script
 * whose type the host has got wrong. Some hosts send a page for a missing file, so that counts as missing.
 * @param {string} address @param {string} ending @returns {Promise<Response>}
 */
async function fetched(address, ending) {
  const answer = await fetch(address, { cache: "no-cache" });
  const isPage = answer.headers.get("content-type")?.includes("html") ?? false;
  if (!answer.ok || (isPage && ending !== "html")) throw new Error(`${address} is missing`);
  const headers = { "content-type": TYPES[ending] ?? "application/octet-stream" };
  return new Response(await answer.blob(), { headers });
}

/**
 * The stored copy of a file, fetched first if there is none. The build's folders are named after their
 * content, so for a file in a folder an earlier build's copy will do.
 * @param {string} file
 */
async function stored(file) {
  const cache = await caches.open(STORE);
  const own = await cache.match(file);
  if (own) return own;
  const earlier = file.includes("/") && (await caches.match(file));
  const answer = earlier || (await fetched(file, file.split(".").at(-1)));
  await cache.put(file, answer.clone());
  return answer;
}

async function takeOver() {
  for (const name of await caches.keys())
    if (name.startsWith(FAMILY) && name !== STORE) await caches.delete(name);
  await clients.claim();
}

/**
 * The page from the host if it answers soon, so that a rebuilt site shows at once. Otherwise the stored one.
 * @param {string} address
 */
async function index(address) {
  const tooLate = new Promise((resolve) => setTimeout(resolve, HOST_TIMEOUT));
  const fresh = await Promise.race([fetched(address, "html").catch(() => null), tooLate]);
  return fresh ?? stored("index.html");
}

addEventListener("install", (event) =>
  event.waitUntil(Promise.all(BUILD.files.map(stored)).then(() => skipWaiting())),
);
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0];
  if (!address.startsWith(registration.scope)) return;
  const file = address.slice(registration.scope.length);
  if (["", "index.html"].includes(file)) event.respondWith(index(address));
  else if (/^(app|runtime)-\w+\//.test(file)) event.respondWith(stored(file));
});
