// The bridge between Streamlit's components and the boards.

// Milliseconds for which an unmounted board keeps its zoom and its play.
const REMOUNT = 1000;

/** @type {Map<string, {board: any, key: string, loaded?: string, order?: string, exact?: string}>} */
const mounted = new Map();
/** What follows each board, by its key: exact frames, and a late message. They may also arrive before it. */
const followers = new Map();

/** Runs on mounting, and again whenever the data or the theme change. @param {any} component @param {any} Board the player's class */
export function update(component, Board) {
  const { parentElement, data } = component;
  if (!data.board) {
    const earlier = followers.get(data.key);
    followers.set(data.key, earlier?.id === data.id ? { ...earlier, ...data } : data);
    for (const entry of mounted.values()) applyFollowers(entry);
    return;
  }
  if (!mounted.has(data.key)) {
    const entry = { key: data.key };
    // The nonce makes a repeated value, such as a second click on one cell, count as a change.
    const send = (name, value) =>
      entry.setState(name, { value, session: entry.session, nonce: Math.random() });
    entry.board = new Board(document.createElement("div"), send, true);
    mounted.set(data.key, entry);
  }
  const entry = mounted.get(data.key);
  if (entry.board.root.parentNode !== parentElement) parentElement.replaceChildren(entry.board.root);
  const { board } = entry;
  Object.assign(entry, { setState: component.setStateValue, session: data.session });
  board.root.style.setProperty("--sl-height", data.height);
  board.root.classList.toggle("sl-presenting", data.presenting);
  // Only what Python has changed: it may not have heard of the latest click yet.
  const [before, views] = [entry.views ?? {}, JSON.parse(data.views)];
  const changed = Object.entries(views).filter(([setting, value]) => before[setting] !== value);
  entry.views = views;
  if (changed.length) board.setViews(Object.fromEntries(changed));
  const version = JSON.stringify([data.id, board.look()]);
  if (version !== entry.loaded) {
    Object.assign(entry, { loaded: version, exact: undefined });
    board.load(data.board, data);
  }
  if (data.order !== entry.order) {
    entry.order = data.order;
    board.command(data.step);
  }
  board.shown = data.shown;
  if (board.spec.timeline?.live) board.keepUp();
  applyFollowers(entry);
}

function applyFollowers(entry) {
  const data = followers.get(entry.key);
  if (data?.id !== entry.board.spec.id) return;
  if (data.message) entry.board.setMessage(data.message);
  if (!data.exact || data.exact === entry.exact) return;
  entry.exact = data.exact;
  entry.board.setExact(data.exact);
}

/** Streamlit also says this of a board that it keeps, or mounts again at once, as on a change of theme. */
export function remove() {
  setTimeout(() => {
    for (const [key, { board }] of mounted) {
      if (board.root.isConnected) continue;
      board.destroy();
      mounted.delete(key);
    }
  }, REMOUNT);
}
