// Panels on a grid, all showing the step of one timeline.

import { element } from "./dom.js";
import { setExplained } from "./glossary.js";
import { Panel } from "./panel.js";
import { decode, FrameTable } from "./payload.js";
import { Transport } from "./transport.js";

// How long after the last move the plotly figures catch up, in milliseconds.
const [AFTER_A_STEP, AFTER_SCRUBBING] = [60, 220];
// In pixels. Markers are sized for it, and grow with the text of a presentation.
const USUAL_TEXT = 13;

/**
 * @typedef {object} Staging what a lesson's beat does to a board
 * @property {string[]} hide panels' names, "future", "verdict", "numbers" or "rest"
 * @property {string[]} panels the only ones to show
 * @property {string} highlight
 * @property {number} [step] where the beat stands
 * @property {number | null} [play_from]
 * @property {string} [cue] changes whenever a beat is opened
 */
const UNSTAGED = { hide: [], panels: [], highlight: "" };

/** Up to three panels share a row. Of more, the last, like a pinned fit's scores, gets a row of its own. @param {string[]} names */
function gridOf(names) {
  const top =
    names.length > 3 || (names.length > 1 && names.at(-1) === "pinned") ? names.slice(0, -1) : names;
  const below =
    top === names
      ? ""
      : `"${`${names.at(-1)} `.repeat(top.length)}" ${names.at(-1) === "pinned" ? "8.6em" : "1fr"}`;
  return `"${top.join(" ")}" 1fr ${below} / ${"1fr ".repeat(top.length)}`;
}

export class Board {
  /**
   * @param {HTMLElement} parent @param {(name: string, value: any) => void} send a message to Python
   * @param {boolean} ownsPage it takes the keys without being clicked first, unless another timeline was
   */
  constructor(parent, send, ownsPage = false) {
    Object.assign(this, { send, ownsPage });
    /** @type {Panel[]} */
    this.panels = [];
    /** @type {Record<string, any>} */
    this.views = {};
    /** @type {Staging} */
    this.staging = UNSTAGED;
    /** A host that can make a GIF sets this. @type {((frames: string[]) => Promise<Blob>) | null} */
    this.animator = null;
    /** What a host shows apart from the board, such as "step 12, test rows". Saved pictures say it. */
    this.scene = "";
    this.transport = new Transport((smooth) => this.move(smooth));
    this.grid = element("div", { class: "sl-grid" });
    this.message = element("p", { class: "sl-message" });
    this.root = element("div", { class: "sl-board" }, this.grid, this.message);
    parent.append(this.root);
    this.queue = Promise.resolve();
    this.resizes = new ResizeObserver(() => {
      if (this.sizes() !== this.drawnSizes) this.redraw();
    });
    this.alive = new AbortController();
    const options = { signal: this.alive.signal, capture: true };
    document.addEventListener("keydown", (event) => this.key(event), options);
    const engage = ({ target }) => this.root.toggleAttribute("data-engaged", this.root.contains(target));
    document.addEventListener("focusin", engage, options);
    // A press elsewhere may change a setting or the page in mid-play, and Python should know the step.
    document.addEventListener("pointerdown", (event) => engage(event) || this.report(), options);
  }

  /** @param {string} json @param {{ink: string, paper: string}} tokens the colours to swap for the page's */
  load(json, tokens) {
    const look = this.look();
    const spec = decode(json, { [tokens.ink]: look.ink, [tokens.paper]: look.paper }, look.size / USUAL_TEXT);
    this.spec = spec;
    this.frames = new FrameTable(spec.frames);
    const seek = (step) => this.transport.seek(step);
    const stage = {
      frames: this.frames,
      look,
      seek,
      send: this.send,
      redraw: () => this.redraw(),
      views: this.views,
      tell: (name, news) => this.panels.find((panel) => panel.name === name).view.hear(news),
      switch: (setting, value) => this.switch(setting, value),
      board: this,
    };
    // A message that changes with the step must not resize the panels as it does.
    this.message.style.minHeight =
      Array.isArray(spec.message) && new Set(spec.message).size > 3 ? "2.6em" : "";
    this.arrange(spec.panels);
    this.panels.forEach((panel, index) => void panel.load(spec.panels[index], stage));
    this.isNewRun = Boolean(spec.timeline) && this.panels.some(({ ready }) => ready);
    if (spec.timeline) {
      if (!this.transport.node.isConnected) this.root.prepend(this.transport.node);
      this.transport.load(spec.timeline, spec.terms);
    }
    this.stage(this.staging);
  }

  /** @param {Staging | null} wanted */
  stage(wanted) {
    const staging = wanted ?? UNSTAGED;
    if (staging.cue !== this.staging.cue) {
      for (const { view } of this.panels) view.zoom = null;
      this.isNewRun = false;
    }
    this.staging = staging;
    const names = this.panels.map(({ name }) => name);
    const chosen = staging.panels.filter((name) => names.includes(name));
    for (const panel of this.panels) panel.dress(chosen.length > 0 && !chosen.includes(panel.name));
    this.root.style.setProperty("--sl-grid", chosen.length ? gridOf(chosen) : this.spec.grid);
    this.message.classList.toggle("sl-unsaid", this.hides("verdict"));
    this.message.hidden = this.hides("rest") && staging.highlight !== "verdict";
    this.transport.node.hidden = this.hides("rest") && staging.play_from === null;
    this.message.classList.toggle("sl-framed", staging.highlight === "verdict");
    this.transport.hidesEnd = this.hides("future");
    if (this.spec.timeline) this.transport.show();
    this.redraw();
  }

  /** @param {string} name */
  hides(name) {
    return this.staging.hide.includes(name);
  }

  /** Go back, and play up to the present step. @param {number} from @param {() => void} done */
  playThrough(from, done) {
    const to = this.transport.wanted;
    if (from >= this.transport.step) return done();
    this.transport.wanted = from;
    this.transport.show();
    // The figures are drawn first, or the opening steps would pass unseen.
    Object.assign(this.transport, { playing: true, passage: { to, done } });
    const { passage } = this.transport;
    this.redraw();
    this.queue = this.queue.then(() => {
      if (this.transport.passage === passage) this.transport.play(passage);
    });
  }

  /** @returns {import("./payload.js").Look} */
  look() {
    const { color, backgroundColor, fontFamily, fontSize } = getComputedStyle(this.root);
    return {
      ink: color,
      paper: backgroundColor,
      font: fontFamily,
      size: Math.round(Number.parseFloat(fontSize)),
    };
  }

  /** Keep the panels that stay, so that nothing blinks. @param {any[]} specs */
  arrange(specs) {
    const old = this.panels;
    this.panels = specs.map(
      ({ name, kind }) =>
        old.find((panel) => panel.name === name && panel.kind === kind) ?? new Panel(name, kind),
    );
    for (const panel of old.filter((panel) => !this.panels.includes(panel))) {
      this.resizes.unobserve(panel.host);
      panel.view.destroy();
      panel.node.remove();
    }
    for (const panel of this.panels.filter((panel) => !old.includes(panel))) this.resizes.observe(panel.host);
    // A phone stacks them in this order.
    this.panels.forEach(({ node }, at) => {
      if (this.grid.children[at] !== node) this.grid.insertBefore(node, this.grid.children[at] ?? null);
    });
  }

  /** @param {Record<string, any>} views */
  setViews(views) {
    Object.assign(this.views, views);
    for (const panel of this.panels) panel.follow(this.views);
    if (this.spec) this.redraw();
  }

  /** @param {string} setting @param {any} value */
  switch(setting, value) {
    this.setViews({ [setting]: value });
    this.send(setting, value);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (!this.root.isConnected) return;
    const isUnclaimed = this.ownsPage && !document.querySelector("[data-engaged] .sl-transport");
    if (!isUnclaimed && !this.root.hasAttribute("data-engaged")) return;
    if (event.key === "Escape" && this.root.querySelector(".sl-enlarged")) {
      event.stopPropagation();
      this.switch("enlarged", "");
    } else if (this.spec?.timeline) this.transport.key(event);
  }

  /** @param {string} json frames for the paused step, where the run sent only some */
  setExact(json) {
    this.frames.exact = decode(json);
    if (!this.transport.busy) this.redraw();
  }

  /** @param {string} message one that was not ready with the rest @param {Record<string, string>} terms */
  setMessage(message, terms) {
    Object.assign(this.spec, { message, terms: { ...this.spec.terms, ...terms } });
    this.say();
  }

  /** @param {boolean} smooth */
  move(smooth) {
    this.paint();
    if (this.spec.timeline.live) this.keepUp();
    else if (smooth) this.root.dataset.step = this.transport.step;
    clearTimeout(this.timer);
    if (!this.transport.busy)
      this.timer = setTimeout(() => this.redraw(), smooth ? AFTER_SCRUBBING : AFTER_A_STEP);
  }

  paint() {
    if (this.root.dataset.state !== "moving") this.root.dataset.state = "moving";
    for (const panel of this.panels) panel.paint(this.transport.step);
    this.say();
  }

  say() {
    const { message } = this.spec;
    const text = Array.isArray(message) ? (message[this.transport.step] ?? message.at(-1)) : message;
    setExplained(this.message, text, this.spec.terms);
  }

  sizes() {
    return this.panels.map(({ host }) => `${host.clientWidth}×${host.clientHeight}`).join();
  }

  /** Bring the plotly figures up to date. Requests that come while one is waiting are merged. */
  redraw() {
    if (this.waiting) return;
    this.waiting = true;
    this.queue = this.queue.then(() => this.rest()).catch(reportError);
  }

  async rest() {
    this.waiting = false;
    if (this.alive.signal.aborted) return;
    const { step, last } = this.transport;
    this.say();
    for (const panel of this.panels) panel.fitCaption(step);
    // A changed setting is shown as soon as can be: plotly draws only the panels that the canvas cannot.
    const isSketch = this.isNewRun && this.sizes() === this.drawnSizes;
    Object.assign(this, { isNewRun: false, drawnSizes: this.sizes() });
    for (const panel of this.panels) if (!isSketch || !panel.ready) await panel.rest(step);
    Object.assign(this.root.dataset, { lastStep: last, run: this.spec.id, cue: this.staging.cue ?? "" });
    if (isSketch) return this.move(true);
    if (this.transport.busy || step !== this.transport.step) return this.paint();
    Object.assign(this.root.dataset, { step, state: "resting" });
    this.report();
  }

  /** Where Python draws each step, ask for the next one only once the last is on the page. */
  keepUp() {
    if (this.shown === Math.min(this.reported, this.transport.last)) this.report();
  }

  report() {
    if (!this.spec?.timeline || !this.root.isConnected || this.transport.passage) return;
    if (this.transport.wanted === this.reported) return;
    this.reported = this.transport.wanted;
    this.send("step", this.reported);
  }

  /** Go where Python says, without telling it back. @param {number} step */
  command(step) {
    this.transport.stop();
    this.transport.wanted = this.reported = step;
    if (this.spec?.timeline) this.transport.show();
    this.redraw();
  }

  destroy() {
    this.alive.abort();
    this.transport.stop();
    clearTimeout(this.timer);
    this.resizes.disconnect();
    for (const panel of this.panels) panel.view.destroy();
    this.root.remove();
  }
}
