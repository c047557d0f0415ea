// Players, the lesson bar and the worksheet on a host's page. `screens/delivery.py` is the other end.

import { Board } from "./board/board.js";
import { Slider } from "./dragging/slider.js";
import { element } from "./page/dom.js";
import { setExplained } from "./page/glossary.js";
import { LessonBar } from "./page/lesson-bar.js";
import { Worksheet } from "./page/worksheet.js";

/**
 * @typedef {object} Mounted a board, and what it was last told
 * @property {Board} board
 * @property {(name: string, value: any) => void} send
 * @property {any} [data]
 * @property {{id: string, json: string}} [content]
 * @property {string} [loaded]
 * @property {string} [exact]
 */

/** @param {HTMLElement} parent @param {HTMLElement} node */
function place(parent, node) {
  if (node.parentNode !== parent) parent.replaceChildren(node);
}

export class Mounts {
  /** @param {((frames: string[]) => Promise<Blob>) | null} animator makes a GIF, if the host can */
  constructor(animator = null) {
    this.animator = animator;
    /** @type {Map<string, Mounted>} */
    this.players = new Map();
    this.sliders = new Map();
    /** Exact frames and a late message, by their player's key. They may also arrive before it. */
    this.lateParts = new Map();
  }

  /** @param {any} data @param {HTMLElement} parent @param {Mounted["send"]} send */
  player(data, parent, send) {
    if (!this.players.has(data.key)) {
      const fresh = {};
      fresh.board = new Board(document.createElement("div"), (name, value) => fresh.send(name, value), true);
      fresh.board.animator = this.animator;
      this.players.set(data.key, fresh);
    }
    const mounted = this.players.get(data.key);
    mounted.send = send;
    place(parent, mounted.board.root);
    if (data.board) mounted.content = { id: data.id, json: data.board };
    // The board is sent only once, and the screen that held it may have been given up for a newer one.
    if (mounted.content?.id !== data.id) return send("lacks", data.id);
    this.show(mounted, data);
  }

  /** @param {Mounted} mounted @param {any} data */
  show(mounted, data) {
    const { board, data: before = {} } = mounted;
    const { staging, views } = data;
    const isNewBeat = staging?.showingId !== before.staging?.showingId;
    mounted.data = data;
    board.scene = data.scene;
    board.root.classList.toggle("sl-presenting", data.presenting);
    // Only the settings that Python has changed are taken, since it may not have heard of the latest click yet.
    const changed = Object.entries(views).filter(
      ([name, value]) => isNewBeat || before.views?.[name] !== value,
    );
    if (changed.length) board.setViews(Object.fromEntries(changed));
    const version = JSON.stringify([data.id, board.look()]);
    if (version !== mounted.loaded) {
      mounted.loaded = version;
      mounted.exact = undefined;
      board.id = data.id;
      board.load(mounted.content.json, data);
    }
    if (JSON.stringify(staging) !== JSON.stringify(before.staging)) board.setStaging(staging);
    if (data.seek !== before.seek || (isNewBeat && data.seek)) {
      board.goTo(isNewBeat ? data.shown : data.step);
      if (isNewBeat && staging) this.due = { board, staging };
      this.playIfDue();
    }
    board.pageStep = data.shown;
    if (board.spec.timeline?.live) board.askForStep();
    this.applyLateParts(data.key);
  }

  /** After a change of theme or of the text's size. */
  refresh() {
    for (const mounted of this.players.values()) if (mounted.data) this.show(mounted, mounted.data);
  }

  /** @param {{key: string, id: string, exact?: string, message?: string, terms?: any}} data */
  addLatePart(data) {
    const earlier = this.lateParts.get(data.key);
    this.lateParts.set(data.key, earlier?.id === data.id ? { ...earlier, ...data } : data);
    this.applyLateParts(data.key);
  }

  /** @param {string} key */
  applyLateParts(key) {
    const mounted = this.players.get(key);
    const data = this.lateParts.get(key);
    if (!data || data.id !== mounted?.board.id) return;
    if (data.message) mounted.board.setMessage(data.message, data.terms);
    if (!data.exact || data.exact === mounted.exact) return;
    mounted.exact = data.exact;
    mounted.board.setExact(data.exact);
  }

  dropUnused() {
    for (const [key, { board }] of this.players) {
      if (board.root.isConnected) continue;
      board.destroy();
      this.players.delete(key);
    }
  }

  /**
   * There is one bar for all pages, so that presses of the clicker survive a change of page.
   * @param {any} state @param {HTMLElement} parent @param {(position: number) => void} ask
   */
  lesson(state, parent, ask) {
    this.bar ??= new LessonBar(ask);
    this.bar.ask = ask;
    place(parent, this.bar.root);
    this.bar.load(state);
    this.playIfDue();
  }

  /** A beat plays once both its board and its bar are here, and either may come first. */
  playIfDue() {
    const { bar, due } = this;
    if (!bar || due?.staging.showingId !== `${bar.spec.openingId} ${bar.spec.position}`) return;
    this.due = undefined;
    bar.playBeat(due.board, due.staging);
  }

  /**
   * For a host that has no slider of its own that reports during a drag.
   * @param {any} state @param {HTMLElement} parent @param {(value: number) => void} send
   */
  slider(state, parent, send) {
    if (!this.sliders.has(state.key)) {
      const slider = new Slider(send);
      const label = element("span");
      const root = element("div", { class: "sl-slider" }, label, slider.readout, slider.input);
      this.sliders.set(state.key, { slider, label, root });
    }
    const { slider, label, root } = this.sliders.get(state.key);
    slider.send = send;
    place(parent, root);
    root.title = state.help;
    setExplained(label, state.label, state.terms);
    slider.show(state);
  }

  /** @param {any} state @param {HTMLElement} parent @param {(work: any) => void} send */
  worksheet(state, parent, send) {
    const isSameSheet = JSON.stringify(this.exercise?.state.sheet) === JSON.stringify(state.sheet);
    if (!isSameSheet) this.exercise = new Worksheet(state, send);
    this.exercise.send = send;
    place(parent, this.exercise.root);
    this.exercise.show(state);
  }
}
