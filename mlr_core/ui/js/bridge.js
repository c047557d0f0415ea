// The bridge between Streamlit's components and the boards.

import { Worksheet } from "./worksheet.js";

// Milliseconds for which an unmounted board keeps its zoom and its play.
const REMOUNT = 1000;

/** @type {Map<string, {board: any, key: string, content?: {id: string, json: string}, loaded?: string, order?: string, exact?: string}>} */
const mounted = new Map();
/** What follows each board, by its key: exact frames, and a late message. They may also arrive before it. */
const followers = new Map();

/** @type {{bar?: any, component?: any, resizes?: ResizeObserver, due?: {board: any, staging: any}}} */
const lesson = {};

/** The nonce makes a repeated value, such as a second click on one cell, count as a change. */
function send({ setStateValue, data }, name, value) {
  setStateValue(name, { value, session: data.session, nonce: Math.random() });
}

/** @param {string[]} frames @returns {Promise<Blob>} */
async function animator(frames) {
  const request = { method: "POST", headers: { "content-type": "application/json" } };
  const answer = await fetch("animation", { ...request, body: JSON.stringify(frames) });
  if (!answer.ok) throw new Error(await answer.text());
  return answer.blob();
}

/** A beat plays once both its board and its bar are here, and either may come first. */
function playIfDue() {
  const { bar, due } = lesson;
  if (!bar || due?.staging.cue !== `${bar.spec.cue} ${bar.spec.position}`) return;
  lesson.due = undefined;
  bar.direct(due.board, due.staging);
}

/** There is one bar, which outlives changes of page, and with it the presses that are under way. */
function updateLesson(component, LessonBar) {
  lesson.component = component;
  lesson.bar ??= new LessonBar((position) => send(lesson.component, "beat", position));
  const { parentElement, data } = component;
  if (lesson.bar.root.parentNode !== parentElement) parentElement.replaceChildren(lesson.bar.root);
  lesson.bar.load(data.lesson);
  playIfDue();
  lesson.resizes ??= new ResizeObserver(([{ target }]) => {
    if (target.isConnected) document.body.style.setProperty("--sl-bar", `${target.offsetHeight + 8}px`);
  });
  lesson.resizes.disconnect();
  lesson.resizes.observe(parentElement.closest(".st-key-lesson_bar") ?? parentElement);
}

/** @type {{sheet?: Worksheet, component?: any}} */
const practice = {};

function updateWorksheet(component) {
  const spec = component.data.sheet;
  practice.component = component;
  if (practice.sheet?.slot !== spec.slot)
    practice.sheet = new Worksheet(spec, (work) => send(practice.component, "work", work));
  const { root } = practice.sheet;
  if (root.parentNode !== component.parentElement) component.parentElement.replaceChildren(root);
  practice.sheet.show(spec);
}

/** A line of settings, and then the board, if there is one. @param {Uint8Array} bytes */
function unpacked(bytes) {
  const [settings, board] = new TextDecoder().decode(bytes).split("\n");
  return { ...JSON.parse(settings), board };
}

/** Runs on mounting, and again whenever the data or the theme change. @param {any} packed @param {any} player its classes */
export function update(packed, { Board, LessonBar }) {
  const component = { ...packed, data: unpacked(packed.data) };
  const { parentElement, data } = component;
  if (data.lesson) return updateLesson(component, LessonBar);
  if (data.sheet) return updateWorksheet(component);
  if (!data.views) {
    const earlier = followers.get(data.key);
    followers.set(data.key, earlier?.id === data.id ? { ...earlier, ...data } : data);
    for (const entry of mounted.values()) applyFollowers(entry);
    return;
  }
  if (!mounted.has(data.key)) {
    const entry = { key: data.key };
    entry.board = new Board(document.createElement("div"), (...news) => send(entry.component, ...news), true);
    entry.board.animator = animator;
    mounted.set(data.key, entry);
  }
  const entry = mounted.get(data.key);
  if (entry.board.root.parentNode !== parentElement) parentElement.replaceChildren(entry.board.root);
  const { board } = entry;
  entry.component = component;
  if (data.board) entry.content = { id: data.id, json: data.board };
  // A rerun that is cut short can take its board with it.
  if (entry.content?.id !== data.id) return send(component, "lacks", data.id);
  board.scene = data.scene;
  const { staging, views } = data;
  const isNewBeat = staging?.cue !== entry.cue;
  entry.cue = staging?.cue;
  board.root.style.setProperty("--sl-height", data.height);
  board.root.classList.toggle("sl-presenting", data.presenting);
  // Only what Python has changed: it may not have heard of the latest click yet.
  const before = (!isNewBeat && entry.views) || {};
  const changed = Object.entries(views).filter(([setting, value]) => before[setting] !== value);
  entry.views = views;
  if (changed.length) board.setViews(Object.fromEntries(changed));
  const version = JSON.stringify([data.id, board.look()]);
  if (version !== entry.loaded) {
    Object.assign(entry, { loaded: version, exact: undefined });
    board.load(entry.content.json, data);
  }
  if (JSON.stringify(staging) !== entry.staging) {
    entry.staging = JSON.stringify(staging);
    board.stage(staging);
  }
  if (data.order !== entry.order || (isNewBeat && data.order)) {
    entry.order = data.order;
    board.command(isNewBeat ? data.shown : data.step);
    if (isNewBeat && staging) lesson.due = { board, staging };
    playIfDue();
  }
  board.shown = data.shown;
  if (board.spec.timeline?.live) board.keepUp();
  applyFollowers(entry);
}

function applyFollowers(entry) {
  const data = followers.get(entry.key);
  if (!data || data.id !== entry.board.spec?.id) return;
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
