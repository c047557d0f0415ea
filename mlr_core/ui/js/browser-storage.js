// Keeps the tab's settings in its address, and what they cannot hold in the browser's storage.
//
// A server forgets a tab when it restarts, or when the tab has been offline for two minutes. Whenever
// the session is a new one, the tab sends it all back, and writes nothing until that is restored.

// Streamlit gives this script no address of its own to import from.
const store = await import(new URL("player/page/store.js", location.href));

const PREFIX = "softmax-lab:";
const PARTS = ["table", "earlier", "new_rows", "drawing", "place", "typing"];

/** An embedded page may have no storage. @param {string} name @returns {string | null} */
function read(name) {
  try {
    return sessionStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/** @param {string} name @param {string} text @returns {boolean} whether it is kept */
function write(name, text) {
  try {
    sessionStorage.removeItem(PREFIX + name);
    sessionStorage.setItem(PREFIX + name, text);
    return true;
  } catch {
    return false;
  }
}

/** For a moment after a page change, the address has no settings. @returns {string | undefined} */
function queryLostInReload() {
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  return (reloaded && !new URLSearchParams(location.search).has("v") && read("query")) || undefined;
}

/** Streamlit files the theme under the page that was loaded, and a reload looks under the open one. */
function carryTheme() {
  try {
    const loaded = new URL(performance.getEntriesByType("navigation")[0].name);
    const [from, to] = [loaded, location].map(({ pathname }) => `stActiveTheme-${pathname}-`);
    for (const [name, theme] of Object.entries(localStorage))
      if (name.startsWith(from)) localStorage.setItem(name.replace(from, to), theme);
  } catch {
    // With no storage, Streamlit has kept no theme either.
  }
}

// Streamlit loads this module again for each page.
window.softmaxLabTab ??= {
  query: queryLostInReload(),
  digests: {},
  embedding: [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed")),
};
/**
 * @type {object}
 * @property {string} [query]
 * @property {Record<string, string>} digests of each part, as it was last stored
 * @property {string[][]} embedding
 * @property {string} [session] the id of the server's session that has received all that this tab has stored
 * @property {(name: string, value: any) => void} [send]
 * @property {MutationObserver} [watcher]
 * @property {{id: number, lasting: any}} [change] another tab's change, until the server has heard of it
 * @property {Record<string, any>} [boxes] the entry of the work that each text box edits, by the box's key
 */
const tab = window.softmaxLabTab;

function stored() {
  const parts = Object.fromEntries(PARTS.map((name) => [name, read(name)]).filter(([, text]) => text));
  const lasting = store.read({ withTyped: true });
  return { from: tab.session, query: tab.query, parts, lasting, isLasting: store.isLasting() };
}

/** @param {ReturnType<typeof stored>} kept @returns {boolean} whether a new session must be told of it */
function isWorthSending({ query, parts, lasting, isLasting }) {
  const hasWork = lasting.generation > 0 || lasting.entries.length > 0;
  return Boolean(query) || Object.keys(parts).length > 0 || hasWork || !isLasting;
}

function listen() {
  // Streamlit stores a chosen theme some time after it has told components of it. By now it has.
  addEventListener("pagehide", carryTheme);
  store.watch(() => {
    tab.change = { id: Math.random(), lasting: store.read({ withTyped: false }) };
    tab.send("changed", tab.change);
  });
  addEventListener("input", ({ target }) => {
    for (const [key, entry] of Object.entries(tab.boxes ?? {}))
      if (target.closest(`[class*="st-key-${key}-"]`)) store.keepTyped(entry, target.value);
  });
}

/** @param {any} data one part, from `_send` @param {(name: string, value: any) => void} send */
function keepPart({ part, digest, text, isLasting, session, restored }, send) {
  if (tab.digests[part] === digest) return;
  if (isLasting && !restored && session !== tab.session) return;
  if (text === null) return send("lacks", true);
  tab.digests[part] = digest;
  if (isLasting) store.keep(JSON.parse(text));
  const isKept = isLasting ? store.isLasting() : write(part, text);
  if (!isKept) send("refused", true);
}

/**
 * Sends the stored state as soon as the connection is back. Otherwise Streamlit would spend the next click
 * on finding out that the session has gone.
 */
function watchConnection() {
  const app = document.querySelector("[data-test-connection-state]");
  // Streamlit does not promise this attribute.
  if (!app) return undefined;
  const watcher = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") tab.send("stored", stored());
  });
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return watcher;
}

/** Runs on every page, and again when the data or the theme change.
 * @param {{data: any, setTriggerValue: (name: string, value: any) => void}} component */
export default function ({ data, setTriggerValue }) {
  if (data.part) return keepPart(data, setTriggerValue);
  if (data.boxes) {
    tab.boxes = data.boxes;
    return;
  }
  if (!tab.send) listen();
  tab.send = setTriggerValue;
  tab.watcher ??= watchConnection();
  if (data.session !== tab.session && !data.restored) {
    const kept = stored();
    store.markAwaited(true);
    if (data.waiting || isWorthSending(kept)) return tab.send("stored", kept);
  }
  store.markAwaited(false);
  // Another tab's change is sent until the server confirms it, because a click can cut its rerun short.
  if (tab.change && tab.change.id !== data.heard) tab.send("changed", tab.change);
  else tab.change = undefined;
  tab.session = data.session;
  tab.query = data.query;
  write("query", data.query);
  // Streamlit's own way to set the query would add a history entry for every step.
  const address = `?${[data.query, new URLSearchParams(tab.embedding).toString()].filter(Boolean).join("&")}`;
  if (address !== location.search) history.replaceState(history.state, "", address);
}
