// The timeline: buttons, slider, speed and keys. It knows steps, and nothing about what they show.

import { element, iconButton, preferences, setIcon, setText } from "../page/dom.js";
import { explained } from "../page/glossary.js";
import { belongsToControl } from "../page/keys.js";

const SPEEDS = { "¼×": 0.25, "½×": 0.5, "1×": 1, "2×": 2, "4×": 4, "16×": 16 };
// At 1× a run takes five seconds, within these limits in steps a second.
const SECONDS = 5;
const SLOWEST = 2;
const FASTEST = 60;
// A lesson plays its segment of a run in this many seconds.
const SEGMENT_SECONDS = 4;

/**
 * @typedef {object} Timeline
 * @property {number} last
 * @property {string} name of the slider
 * @property {string[]} [readouts] one for each position, in place of "Step 3 of 300"
 * @property {{at: number, label: string}[]} marks
 * @property {boolean} [live] Python draws each step, so it is told of them during play too
 */

/** @typedef {{to: number, done: () => void}} Segment a part of the run to play, and what to call after it */

export class Transport {
  /** @param {(isSmooth: boolean) => void} onMove `isSmooth` while more moves are expected at once */
  constructor(onMove) {
    this.onMove = onMove;
    // The step that was asked for. It may lie beyond the end of a short run, so that a longer run returns to it.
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

  get isBusy() {
    return this.playing || this.isHeld;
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

  /** @param {number} step @param {boolean} isSmooth */
  seek(step, isSmooth = false) {
    this.stop();
    this.wanted = step < this.last ? Math.max(0, step) : Math.max(this.wanted, this.last);
    this.show();
    this.onMove(isSmooth);
  }

  hold() {
    this.isHeld = true;
    const released = new AbortController();
    const release = () => {
      released.abort();
      this.isHeld = false;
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

  /**
   * Goes back to a step, ready to play up to the present one.
   * @param {number} from @param {() => void} done @returns {Segment}
   */
  rewind(from, done) {
    this.segment = { to: this.wanted, done };
    this.wanted = from;
    this.playing = true;
    this.show();
    return this.segment;
  }

  /** @param {Segment} [segment] without one, it plays to the end */
  play(segment) {
    this.playing = true;
    this.segment = segment;
    const length = segment ? Math.min(segment.to, this.last) - this.step : null;
    setIcon(this.playButton, "Pause", "Pause", "Pause (Space)");
    // The steps that are due and not yet shown. Beginning at a half, a frame that comes a little early or late
    // still moves by exactly one step.
    let due = 0.5;
    let before = null;
    const tick = (now) => {
      const end = Math.min(segment?.to ?? this.last, this.last);
      const usual = segment ? length / SEGMENT_SECONDS : Math.min(FASTEST, this.last / SECONDS);
      const pace = Math.max(SLOWEST, usual) * SPEEDS[this.speed.value];
      due += (Math.min(now - (before ?? now), 100) / 1000) * pace;
      before = now;
      this.frame = requestAnimationFrame(tick);
      if (due < 1) return;
      this.wanted = Math.min(this.step + Math.floor(due), end);
      due %= 1;
      if (this.step === end) this.stop();
      this.show();
      this.onMove(true);
    };
    this.frame = requestAnimationFrame(tick);
  }

  stop() {
    if (!this.playing) return;
    cancelAnimationFrame(this.frame);
    if (this.segment && this.step === this.last) this.wanted = this.segment.to;
    this.segment?.done();
    this.playing = false;
    this.segment = null;
    setIcon(this.playButton, "Play", "Play", "Play (Space)");
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event, this.slider)) return;
    const back = this.step - 1;
    const forward = this.step + 1;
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
    // A button that was last clicked still has the focus, and would act when Space comes up.
    if (event.key === " " && event.target !== this.slider) event.target.blur?.();
  }
}
