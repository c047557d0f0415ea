// Keeps the tab's settings in its address, and what they cannot hold in its storage.
//
// A server forgets a tab when it restarts, or when the tab has been offline for two minutes. Whenever
// the session is a new one, the tab sends it all back, and writes nothing until that is restored.

const PREFIX = "softmax-lab:";
const PARTS = ["table", "earlier", "drawing", "lessons", "typing"];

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
/** @type {{query?: string, digests: Record<string, string>, embedding: string[][], session?: string, send?: Function, watcher?: MutationObserver}} */
const tab = window.softmaxLabTab;

function stored() {
  const parts = Object.fromEntries(PARTS.map((name) => [name, read(name)]).filter(([, text]) => text));
  return { from: tab.session, query: tab.query, parts };
}

/** Left to itself, Streamlit would spend the next click on finding out that the session has gone. */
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
  if (data.part) {
    if (tab.digests[data.part] === data.digest) return;
    if (data.text === null) return setTriggerValue("lacks", true);
    tab.digests[data.part] = data.digest;
    if (!write(data.part, data.text)) setTriggerValue("refused", true);
    return;
  }
  carryTheme();
  tab.send = setTriggerValue;
  tab.watcher ??= watchConnection();
  if (data.session !== tab.session && !data.restored) {
    const kept = stored();
    if (data.waiting || kept.query || Object.keys(kept.parts).length) return tab.send("stored", kept);
  }
  Object.assign(tab, { session: data.session, query: data.query });
  write("query", data.query);
  // Streamlit's own way to set the query would add a history entry for every step.
  const address = `?${[data.query, new URLSearchParams(tab.embedding).toString()].filter(Boolean).join("&")}`;
  if (address !== location.search) history.replaceState(history.state, "", address);
}
