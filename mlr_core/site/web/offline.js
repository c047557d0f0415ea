// The service worker. The build puts BUILD, its version and its files, above this line.

const FAMILY = `softmax-lab ${registration.scope} `;
const STORE = FAMILY + BUILD.version;

async function store() {
  const cache = await caches.open(STORE);
  const copy = async (file) => {
    // A file in a folder is named after its content, so an earlier build's copy will do.
    const earlier = file.includes("/") && (await caches.match(file));
    await (earlier ? cache.put(file, earlier) : cache.add(new Request(file, { cache: "no-cache" })));
  };
  await Promise.all(BUILD.files.map(copy));
  await skipWaiting();
}

async function takeOver() {
  for (const name of await caches.keys())
    if (name.startsWith(FAMILY) && name !== STORE) await caches.delete(name);
  await clients.claim();
}

/** The page comes from the host if that answers soon, so that a rebuilt site shows at once. @param {Request} request */
async function answer(request) {
  const [cache, address] = [await caches.open(STORE), request.url.split(/[?#]/)[0]];
  if (![registration.scope, `${registration.scope}index.html`].includes(address))
    return (await cache.match(request)) ?? fetch(request);
  const fresh = await fetch(address, { cache: "no-cache", signal: AbortSignal.timeout(4000) }).catch(
    () => null,
  );
  return fresh?.ok && !fresh.redirected ? fresh : cache.match("index.html");
}

addEventListener("install", (event) => event.waitUntil(store()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  if (event.request.url.startsWith(registration.scope)) event.respondWith(answer(event.request));
});
