// The bridge between Streamlit's components and the boards.

import { Board } from "./board.js";
import { belongsToControl } from "./keys.js";

/** @type {Map<HTMLElement, {board: Board, key: string, loaded?: string, order?: string, exact?: string}>} */
const mounted = new Map();
/** The latest exact frames for each board, which may arrive before it does. */
const exactFrames = new Map();

/** Runs on mounting, and again whenever the data or the theme change. @param {any} component */
export function update(component) {
  const { parentElement, data } = component;
  if (data.exact) {
    exactFrames.set(data.key, data);
    for (const entry of mounted.values()) applyExact(entry);
    return;
  }
  if (!mounted.has(parentElement)) {
    const entry = { key: data.key };
    // The nonce makes a repeated value, such as a second click on one cell, count as a change.
    entry.board = new Board(parentElement, (name, value) =>
      entry.setState(name, { value, session: entry.session, nonce: Math.random() }),
    );
    mounted.set(parentElement, entry);
  }
  const entry = mounted.get(parentElement);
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
  applyExact(entry);
}

function applyExact(entry) {
  const data = exactFrames.get(entry.key);
  if (data?.id !== entry.board.spec.id || data.exact === entry.exact) return;
  entry.exact = data.exact;
  entry.board.setExact(data.exact);
}

/** @param {HTMLElement} parentElement */
export function remove(parentElement) {
  mounted.get(parentElement)?.board.destroy();
  mounted.delete(parentElement);
}

// A presenter's keys that no timeline took press the first of these buttons that is on the page.
const CLICKER = {
  Escape: ["leave_presentation"],
  PageDown: ["lesson_reveal", "lesson_next"],
  PageUp: ["lesson_back"],
};
addEventListener("keydown", (event) => {
  if (!(event.key in CLICKER) || event.repeat || belongsToControl(event)) return;
  if (!document.querySelector(".st-key-leave_presentation")) return;
  const button = CLICKER[event.key]
    .map((name) => document.querySelector(`.st-key-${name} button:enabled`))
    .find(Boolean);
  if (!button) return;
  event.preventDefault();
  button.click();
});

// Ctrl+Enter in a text box presses its button, once Streamlit has taken the text.
addEventListener(
  "keydown",
  ({ key, ctrlKey, metaKey, target }) => {
    const group = key === "Enter" && (ctrlKey || metaKey) && target.closest?.("[class*=st-key-typing_]");
    if (group) setTimeout(() => group.querySelector("[data-testid=stButton] button").click(), 50);
  },
  true,
);
