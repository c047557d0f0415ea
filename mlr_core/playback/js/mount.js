// Players, the lesson bar and the worksheet on a host's page. `screens/delivery.py` is the other end.

import { Board } from "./board.js";
import { LessonBar } from "./lesson.js";
import { Worksheet } from "./worksheet.js";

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
    /** Exact frames and a late message, by their player's key. They may also arrive before it. */
    this.followers = new Map();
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
    // A screen that was given up for a newer one can take its board with it.
    if (mounted.content?.id !== data.id) return send("lacks", data.id);
    this.show(mounted, data);
  }

  /** @param {Mounted} mounted @param {any} data */
  show(mounted, data) {
    const { board, data: before = {} } = mounted;
    const { staging, views } = data;
    const isNewBeat = staging?.cue !== before.staging?.cue;
    mounted.data = data;
    board.scene = data.scene;
    board.root.classList.toggle("sl-presenting", data.presenting);
    // Only what Python has changed: it may not have heard of the latest click yet.
    const changed = Object.entries(views).filter(
      ([name, value]) => isNewBeat || before.views?.[name] !== value,
    );
    if (changed.length) board.setViews(Object.fromEntries(changed));
    const version = JSON.stringify([data.id, board.look()]);
    if (version !== mounted.loaded) {
      Object.assign(mounted, { loaded: version, exact: undefined });
      board.load(mounted.content.json, data);
    }
    if (JSON.stringify(staging) !== JSON.stringify(before.staging)) board.stage(staging);
    if (data.order !== before.order || (isNewBeat && data.order)) {
      board.command(isNewBeat ? data.shown : data.step);
      if (isNewBeat && staging) this.due = { board, staging };
      this.playIfDue();
    }
    board.shown = data.shown;
    if (board.spec.timeline?.live) board.keepUp();
    this.applyFollowers(data.key);
  }

  /** After a change of theme or of the text's size. */
  refresh() {
    for (const mounted of this.players.values()) if (mounted.data) this.show(mounted, mounted.data);
  }

  /** @param {{key: string, id: string, exact?: string, message?: string, terms?: any}} data */
  follow(data) {
    const earlier = this.followers.get(data.key);
    this.followers.set(data.key, earlier?.id === data.id ? { ...earlier, ...data } : data);
    this.applyFollowers(data.key);
  }

  /** @param {string} key */
  applyFollowers(key) {
    const [mounted, data] = [this.players.get(key), this.followers.get(key)];
    if (!data || data.id !== mounted?.board.spec?.id) return;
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
   * There is one bar, which outlives changes of page, and with it the presses that are under way.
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
    if (!bar || due?.staging.cue !== `${bar.spec.cue} ${bar.spec.position}`) return;
    this.due = undefined;
    bar.direct(due.board, due.staging);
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
