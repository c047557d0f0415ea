// The timeline: buttons, slider, speed and keys. It knows steps, and nothing about what they show.

import { element, iconButton, preferences, setIcon, setText } from "./dom.js";
import { explained } from "./glossary.js";
import { belongsToControl } from "./keys.js";

const SPEEDS = { "¼×": 0.25, "½×": 0.5, "1×": 1, "2×": 2, "4×": 4, "16×": 16 };
// At 1× a run takes five seconds, within these limits in steps a second.
const [SECONDS, SLOWEST, FASTEST] = [5, 2, 60];
const PASSAGE_SECONDS = 4;

/**
 * @typedef {object} Timeline
 * @property {number} last
 * @property {string} name of the slider
 * @property {string[]} [readouts] one for each position, in place of "Step 3 of 300"
 * @property {{at: number, label: string}[]} marks
 * @property {boolean} [live] Python draws each step, so it is told of them during play too
 */

export class Transport {
  /** @param {(smooth: boolean) => void} onMove `smooth` while more moves are expected at once */
  constructor(onMove) {
    this.onMove = onMove;
    // Kept beyond the end of a short run, so that a longer one returns to it.
    this.wanted = 0;
    this.playing = false;
    this.playButton = iconButton("Play", "Play (Space)", () => this.toggle());
    this.playButton.classList.add("sl-play");
    this.slider = element("input", { type: "range", min: 0, step: 1 });
    this.slider.addEventListener("input", () => this.seek(Number(this.slider.value), true));
    this.slider.addEventListener("pointerdown", () => this.hold());
    this.marks = element("div", { class: "sl-marks" });
    this.readout = element("span", { class: "sl-readout" });
    const options = Object.keys(SPEEDS).map((label) => element("option", {}, label));
    this.speed = element("select", { "aria-label": "Speed", title: "Speed of play" }, ...options);
    this.speed.value = preferences.get("speed") ?? "1×";
    this.speed.addEventListener("change", () => preferences.set("speed", this.speed.value));
    this.backButton = iconButton("Step back", "Step back (← or Page Up)", () => this.seek(this.step - 1));
    const first = iconButton("First", "First step (Home)", () => this.seek(0));
    const last = iconButton("Last", "Last step (End)", () => this.seek(this.last));
    for (const button of [first, last]) button.classList.add("sl-end");
    this.node = element(
      "div",
      { class: "sl-transport" },
      first,
      this.backButton,
      this.playButton,
      iconButton("Step forward", "Step forward (→ or Page Down)", () => this.seek(this.step + 1)),
      last,
      element("div", { class: "sl-track" }, this.slider, this.marks),
      this.readout,
      this.speed,
    );
  }

  get step() {
    return Math.min(this.wanted, this.last);
  }

  get last() {
    return this.timeline?.last ?? 0;
  }

  get busy() {
    return this.playing || this.held;
  }

  /** @param {Timeline} timeline @param {Record<string, string>} terms */
  load(timeline, terms) {
    this.timeline = timeline;
    this.slider.max = timeline.last;
    this.slider.setAttribute("aria-label", timeline.name);
    // As wide as its longest text, so that the slider keeps its length during play.
    this.readout.style.width = timeline.readouts ? "" : `${8 + 2 * String(timeline.last).length}ch`;
    const mark = ({ at, label }) =>
      element("span", { style: `left: ${(100 * at) / timeline.last}%` }, ...explained(label, terms));
    this.marks.replaceChildren(...timeline.marks.map(mark));
    this.show();
  }

  show() {
    const length = this.hidesEnd ? "" : ` of ${this.last}`;
    const text = this.timeline.readouts?.[this.step] ?? `Step ${this.step}${length}`;
    this.slider.value = this.step;
    this.backButton.classList.toggle("sl-idle", this.step === 0);
    this.slider.setAttribute("aria-valuetext", text);
    setText(this.readout, text);
  }

  /** @param {number} step @param {boolean} smooth */
  seek(step, smooth = false) {
    this.stop();
    this.wanted = step < this.last ? Math.max(0, step) : Math.max(this.wanted, this.last);
    this.show();
    this.onMove(smooth);
  }

  hold() {
    this.held = true;
    const released = new AbortController();
    const release = () => {
      released.abort();
      this.held = false;
      this.onMove(true);
    };
    for (const kind of ["pointerup", "pointercancel"])
      addEventListener(kind, release, { signal: released.signal });
  }

  toggle() {
    if (this.playing) return this.seek(this.step, true);
    if (this.step === this.last) this.wanted = 0;
    this.play();
  }

  /** @param {{to: number, done: () => void}} [passage] a part of the run, in place of all the rest */
  play(passage) {
    Object.assign(this, { playing: true, passage });
    const length = passage ? Math.min(passage.to, this.last) - this.step : null;
    setIcon(this.playButton, "Pause", "Pause", "Pause (Space)");
    // Half a step in hand, so that a frame a little early or late still moves by exactly one.
    let owed = 0.5;
    let before = null;
    const tick = (now) => {
      const end = Math.min(passage?.to ?? this.last, this.last);
      const usual = passage ? length / PASSAGE_SECONDS : Math.min(FASTEST, this.last / SECONDS);
      const pace = Math.max(SLOWEST, usual) * SPEEDS[this.speed.value];
      owed += (Math.min(now - (before ?? now), 100) / 1000) * pace;
      before = now;
      this.frame = requestAnimationFrame(tick);
      if (owed < 1) return;
      this.wanted = Math.min(this.step + Math.floor(owed), end);
      owed %= 1;
      if (this.step === end) this.stop();
      this.show();
      this.onMove(true);
    };
    this.frame = requestAnimationFrame(tick);
  }

  stop() {
    if (!this.playing) return;
    cancelAnimationFrame(this.frame);
    if (this.passage && this.step === this.last) this.wanted = this.passage.to;
    this.passage?.done();
    Object.assign(this, { playing: false, passage: null });
    setIcon(this.playButton, "Play", "Play", "Play (Space)");
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event, this.slider)) return;
    const [back, forward] = [this.step - 1, this.step + 1];
    const steps = {
      ArrowLeft: back,
      PageUp: back,
      ArrowRight: forward,
      PageDown: forward,
      Home: 0,
      End: this.last,
    };
    // A presenter's third button sends "b" or ".".
    if ([" ", "b", "."].includes(event.key)) {
      if (!event.repeat) this.toggle();
    } else if (event.key in steps) {
      this.seek(steps[event.key], event.repeat);
    } else return;
    event.preventDefault();
    event.stopPropagation();
    // Or a control that was last used with the mouse would still act when the key comes up.
    if (event.key === " " && event.target !== this.slider) event.target.blur?.();
  }
}
