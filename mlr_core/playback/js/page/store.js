// What the browser keeps for good, for all tabs: a student's work, a drawing and own lessons.
//
// Each entry has a key and a time, and is an item of its own in localStorage. An entry is only ever replaced
// by a later one, so tabs cannot erase each other's work. `lab/storage/lasting.py` is the other end.

/** @typedef {{key: string, time: number, value?: any}} Entry */
/** @typedef {{generation: number, entries: Entry[]}} Stored */

// All sites on one origin share its storage, so the names begin with this site's folder.
const PREFIX = `softmax-lab:${new URL(".", location.href).pathname}:`;
const GENERATION = `${PREFIX}generation`;
const ENTRY = `${PREFIX}entry `;
// Text that was typed, until Python has confirmed it. It outlasts a tab that is closed in between.
const TYPED = `${PREFIX}typed `;
// Milliseconds for which another tab's changes are gathered before they are reported.
const PAUSE = 100;

/** The items that the browser refused. They last as long as the page. @type {Map<string, string>} */
const refused = new Map();

/** @returns {Storage | null} */
function openStorage() {
  try {
    localStorage.setItem("softmax-lab:probe", "");
    localStorage.removeItem("softmax-lab:probe");
    return localStorage;
  } catch (error) {
    // A storage that is full can still be read.
    return error.name === "QuotaExceededError" ? localStorage : null;
  }
}

const storage = openStorage();

/** @param {string} name @returns {any} null if there is no such item, or if it is damaged */
function get(name) {
  try {
    return JSON.parse(refused.get(name) ?? storage?.getItem(name) ?? null);
  } catch {
    return null;
  }
}

/** @param {string} name @param {any} value */
function set(name, value) {
  const text = JSON.stringify(value);
  try {
    storage.setItem(name, text);
    refused.delete(name);
  } catch {
    refused.set(name, text);
  }
}

/** @param {string} name */
function remove(name) {
  refused.delete(name);
  storage?.removeItem(name);
}

/** @param {string} beginning @returns {string[]} */
function namesWith(beginning) {
  const names = new Set([...Object.keys(storage ?? {}), ...refused.keys()]);
  return [...names].filter((name) => name.startsWith(beginning));
}

/** @returns {boolean} whether all that was given to the store will be there on a later visit */
export function isLasting() {
  return storage !== null && refused.size === 0;
}

/**
 * Unconfirmed text is only for a tab that starts. A running tab would get its own half-typed words back.
 * @param {{withTyped: boolean}} options @returns {Stored}
 */
export function read({ withTyped }) {
  const names = [...namesWith(ENTRY), ...(withTyped ? namesWith(TYPED) : [])];
  return { generation: get(GENERATION) ?? 0, entries: names.map(get).filter(Boolean) };
}

/** @returns {boolean} whether there is text that no Python has confirmed */
export function hasTyped() {
  return namesWith(TYPED).length > 0;
}

/** @param {Stored} part as Python sends it */
export function keep({ generation, entries }) {
  const current = get(GENERATION) ?? 0;
  // Another tab has forgotten the work, and this tab's Python has not heard of that yet.
  if (generation < current) return;
  if (generation > current) {
    namesWith(PREFIX).forEach(remove);
    set(GENERATION, generation);
  }
  for (const entry of entries) {
    if (entry.time >= (get(ENTRY + entry.key)?.time ?? 0)) set(ENTRY + entry.key, entry);
    if (get(TYPED + entry.key)?.value === entry.value) remove(TYPED + entry.key);
  }
}

/** @param {Entry} entry as Python last described it @param {string} value the text that is now in its box */
export function keepTyped(entry, value) {
  const latest = get(ENTRY + entry.key) ?? entry;
  set(TYPED + entry.key, { ...latest, value, time: Math.max(Date.now(), latest.time + 1) });
}

/** Calls `listener` after another tab has changed the store, once this tab is in sight. @param {() => void} listener */
export function watch(listener) {
  let hasChanged = false;
  const report = () => {
    if (!hasChanged || document.hidden) return;
    hasChanged = false;
    listener();
  };
  const notice = () => {
    hasChanged = true;
    setTimeout(report, PAUSE);
  };
  addEventListener("storage", ({ key }) => {
    if (key === GENERATION || key?.startsWith(ENTRY)) notice();
  });
  // A page that comes back from the browser's history has missed the events.
  addEventListener("pageshow", ({ persisted }) => persisted && notice());
  document.addEventListener("visibilitychange", report);
}

/**
 * Hides what would be wrong until Python has the kept work: its summary, and a sheet of another number.
 * @param {boolean} isAwaited @param {string | null} [linkedNumber] one that the screen does not have yet
 */
export function markAwaited(isAwaited, linkedNumber = null) {
  const { entries } = read({ withTyped: true });
  const hasNumber =
    Boolean(linkedNumber) || entries.some(({ key, value }) => key === "number" && value.trim());
  document.documentElement.toggleAttribute("data-awaits-work", isAwaited && entries.length > 0);
  document.documentElement.toggleAttribute("data-awaits-sheet", isAwaited && hasNumber);
}

addEventListener("beforeunload", (event) => {
  if ([...refused.keys()].some((name) => name !== GENERATION)) event.preventDefault();
});
