// The bar of an open lesson: where one is, what to say, and the clicker's keys.

import { element, iconButton } from "./dom.js";
import { inlineFormula } from "./formulas.js";
import { explained } from "./glossary.js";
import { belongsToControl } from "./keys.js";

/** @param {["plain" | "bold" | "formula", string]} piece @param {Record<string, string>} terms */
function drawn([kind, text], terms) {
  return kind === "formula"
    ? inlineFormula(text)
    : element(kind === "bold" ? "b" : "span", {}, ...explained(text, terms));
}

/** @param {{number: number, isAnswered: boolean, isOpen: boolean}} question */
function dot({ number, isAnswered, isOpen }) {
  const title = `Question ${number}: ${isAnswered ? "answered" : "not answered"}`;
  const node = element("i", { role: "img", "aria-label": title, title }, String(number));
  node.classList.toggle("sl-answered", isAnswered);
  node.classList.toggle("sl-open", isOpen);
  return node;
}

export class LessonBar {
  /** @param {(position: number) => void} ask the host for a beat, counted along the row of lessons */
  constructor(ask) {
    this.ask = ask;
    this.back = iconButton("Step back", "Back (Page Up)", () => this.press(-1), "Back");
    this.next = iconButton("Step forward", "Next (Page Down)", () => this.press(1, true), "Next");
    this.next.classList.add("sl-play");
    this.where = element("div", { class: "sl-where" });
    this.text = element("p", { class: "sl-words", "aria-live": "polite" });
    const words = element("div", {}, this.where, this.text);
    this.root = element("div", { class: "sl-lesson" }, this.back, this.next, words);
    addEventListener("keydown", (event) => this.key(event), true);
  }

  /** True from the press that opens a playing beat until its last step. Meanwhile Page Down jumps to that step. */
  get playing() {
    return this.root.hasAttribute("data-playing");
  }

  set playing(isPlaying) {
    this.root.toggleAttribute("data-playing", Boolean(isPlaying));
  }

  /** @param {any} spec from `presenting.bar` */
  load(spec) {
    const isOpenedAfresh = spec.openingId !== this.spec?.openingId;
    this.spec = spec;
    if (isOpenedAfresh) this.playing = spec.plays[spec.position];
    // Presses count from the beat that was asked for, so quick ones add up however slow the host is.
    if (isOpenedAfresh || !this.isAsking) this.wanted = spec.position;
    this.isAsking = this.wanted !== spec.position;
    // A change of page can lose a message.
    if (this.isAsking) this.ask(this.wanted);
    this.where.replaceChildren(
      element("span", {}, `${spec.title} · ${spec.where}`),
      element("span", { class: "sl-dots" }, ...spec.dots.map(dot)),
      element("span", { class: "sl-owner" }, spec.owner),
      element("strong", {}, spec.note),
    );
    this.text.replaceChildren(
      element("strong", {}, spec.lead),
      ...spec.text.map((piece) => drawn(piece, spec.terms)),
    );
    this.root.dataset.position = spec.position;
    this.root.dataset.says = spec.says;
    this.back.disabled = spec.position === 0;
    this.next.disabled = spec.position === spec.plays.length - 1 && !spec.plays[spec.position];
  }

  /**
   * @param {number} by 1 for the next beat, and -1 for the one before
   * @param {boolean} goesOn true for the Next button. A clicker's press first finishes a beat that is playing.
   */
  press(by, goesOn = false) {
    const canMove = this.wanted + by in this.spec.plays;
    // Back leaves a playing beat at once. It undoes a slip, and must not show the class how the answer ends.
    if (this.playing && ((by > 0 && !goesOn) || !canMove)) {
      this.playing = false;
      this.finish?.();
    } else if (canMove) {
      this.wanted += by;
      this.isAsking = true;
      this.finish = null;
      this.playing = by > 0 && this.spec.plays[this.wanted];
      this.ask(this.wanted);
    }
  }

  /** Play the beat that a board has just been given, if it is due. @param {any} board @param {any} staging */
  playBeat(board, { position, play_from: from }) {
    if (!this.playing || position !== this.wanted) return;
    const { transport } = board;
    const to = transport.wanted;
    this.finish = () => {
      transport.wanted = to;
      transport.seek(to);
    };
    board.playFrom(from, () => {
      if (position === this.wanted) this.playing = false;
    });
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const by = { PageDown: 1, PageUp: -1 }[event.key];
    if (!by || !this.root.isConnected || event.ctrlKey || event.metaKey || belongsToControl(event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) this.press(by);
  }
}
