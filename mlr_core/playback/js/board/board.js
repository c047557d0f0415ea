// Panels on a grid, all showing the step of one timeline. `spec.py` describes what a board is given.

import { Preview } from "../dragging/preview.js";
import { element } from "../page/dom.js";
import { setExplained } from "../page/glossary.js";
import { gridFor, inOneRow } from "./layout.js";
import { Panel } from "./panel.js";
import { decode, FrameTable } from "./payload.js";
import { Transport } from "./transport.js";

// The milliseconds after the last move until the plotly figures catch up with the canvas.
const AFTER_A_STEP = 60;
const AFTER_SCRUBBING = 220;
// Markers are sized for text of this many pixels. They grow with the larger text of a presentation.
const USUAL_TEXT = 13;
// A message with more wordings than this gets a fixed height, so that the panels keep their size during play.
const FEW_WORDINGS = 3;

/**
 * @typedef {object} Staging what a lesson's beat does to a board
 * @property {string[]} hide panels' names, "future", "verdict", "numbers" or "rest"
 * @property {string[]} panels the only ones to show
 * @property {string} highlight
 * @property {number} [step] where the beat stands
 * @property {number | null} [play_from]
 * @property {string} [showingId] changes each time that a beat is opened
 */
const UNSTAGED = { hide: [], panels: [], highlight: "" };

export class Board {
  /**
   * @param {HTMLElement} parent
   * @param {(name: string, value: any) => void} send a message to Python
   * @param {boolean} ownsPage it takes the keys without being clicked first, unless another timeline was
   */
  constructor(parent, send, ownsPage = false) {
    this.send = send;
    this.ownsPage = ownsPage;
    /** The host's name for what was last loaded. */
    this.id = "";
    /** @type {Panel[]} */
    this.panels = [];
    /** The settings that the panels' own buttons change. @type {Record<string, any>} */
    this.views = {};
    /** @type {Staging} */
    this.staging = UNSTAGED;
    /** A host that can make a GIF sets this. @type {((frames: string[]) => Promise<Blob>) | null} */
    this.animator = null;
    /** What a host shows apart from the board, such as "step 12, test rows". Saved pictures say it. */
    this.scene = "";
    /** The step that Python was last told of, and the step that its page shows. */
    this.reportedStep = undefined;
    this.pageStep = undefined;
    this.transport = new Transport((isSmooth) => this.onMove(isSmooth));
    this.preview = new Preview(this);
    this.grid = element("div", { class: "sl-grid" });
    this.message = element("p", { class: "sl-message" });
    this.chooser = element("div", { class: "sl-chooser", role: "group", "aria-label": "Picture" });
    this.root = element("div", { class: "sl-board" }, this.chooser, this.grid, this.message);
    parent.append(this.root);
    /** plotly draws one figure at a time. This resolves when all that were asked for are drawn. */
    this.queue = Promise.resolve();
    this.resizes = new ResizeObserver(() => {
      if (this.sizes() !== this.drawnSizes) this.redraw();
    });
    this.alive = new AbortController();
    this.listenToThePage();
  }

  listenToThePage() {
    const options = { signal: this.alive.signal, capture: true };
    const engage = ({ target }) => this.root.toggleAttribute("data-engaged", this.root.contains(target));
    const onPress = (event) => {
      // A press elsewhere may change a setting or the page in mid-play, and Python should know the step.
      if (!engage(event)) this.reportStep();
    };
    document.addEventListener("keydown", (event) => this.onKey(event), options);
    document.addEventListener("focusin", engage, options);
    document.addEventListener("pointerdown", onPress, options);
  }

  /** @param {string} json @param {{ink: string, paper: string}} tokens the colours to swap for the page's */
  load(json, tokens) {
    const look = this.look();
    const spec = decode(json, { [tokens.ink]: look.ink, [tokens.paper]: look.paper }, look.size / USUAL_TEXT);
    this.spec = spec;
    this.frames = new FrameTable(spec.frames);
    this.stage = { board: this, frames: this.frames, look };
    this.preview.load();
    const wordings = Array.isArray(spec.message) ? new Set(spec.message).size : 1;
    this.message.classList.toggle("sl-changing", wordings > FEW_WORDINGS);
    this.arrange(spec.panels);
    for (const [index, panel] of this.panels.entries()) panel.load(spec.panels[index], this.stage);
    this.canPaintFirst = Boolean(spec.timeline) && this.panels.some((panel) => panel.canPaint);
    if (spec.timeline) {
      if (!this.transport.node.isConnected) this.root.prepend(this.transport.node);
      this.loadTimeline();
    }
    this.setStaging(this.staging);
  }

  /** A previewed run may be longer or shorter than the board's. */
  loadTimeline() {
    const { timeline, terms } = this.spec;
    this.transport.load({ ...timeline, last: this.frames.preview?.last ?? timeline.last }, terms);
  }

  /** @param {import("../dragging/drags.js").Change} change */
  beginPreview({ isFromSlider }) {
    // On a phone, the curve that follows the slider may be below the screen.
    if (isFromSlider && this.staging === UNSTAGED) {
      const curves = this.panels.find((panel) => panel.choice.previewCurves);
      curves?.node.scrollIntoView({ block: "nearest", behavior: "smooth" });
    }
    // The message changes during the drag, and must not change the panels' sizes.
    this.message.style.height = `${this.message.offsetHeight}px`;
    for (const panel of this.panels) panel.beginPreview();
  }

  /** @param {import("./payload.js").PreviewFrames} preview */
  showPreview(preview) {
    this.frames.preview = preview;
    const isMessageStale = !preview.message && Object.keys(preview.frames).length > 0;
    this.message.classList.toggle("sl-outdated", isMessageStale);
    if (this.spec.timeline && preview.last !== this.transport.last) this.loadTimeline();
  }

  endPreview() {
    this.frames.preview = null;
    this.message.style.height = "";
    this.message.classList.remove("sl-outdated");
    for (const [index, panel] of this.panels.entries()) panel.load(this.spec.panels[index], this.stage);
    if (this.spec.timeline) this.loadTimeline();
    this.canPaintFirst = false;
    this.redraw();
  }

  /** Goes to the first step, of which Python learns with the new start. */
  rewind() {
    this.transport.seek(0, true);
    this.reportedStep = 0;
  }

  /** @param {Staging | null} wanted */
  setStaging(wanted) {
    const staging = wanted ?? UNSTAGED;
    if (staging.showingId !== this.staging.showingId) {
      for (const { view } of this.panels) view.zoom = null;
      this.canPaintFirst = false;
    }
    this.staging = staging;
    this.root.classList.toggle("sl-staged", staging !== UNSTAGED);
    this.layOut();
    for (const panel of this.panels) panel.applyStaging();
    this.message.classList.toggle("sl-unsaid", this.hides("verdict"));
    this.message.classList.toggle("sl-framed", staging.highlight === "verdict");
    this.message.hidden = this.hides("rest") && staging.highlight !== "verdict";
    this.transport.node.hidden = this.hides("rest") && staging.play_from === null;
    this.transport.hidesEnd = this.hides("future");
    if (this.spec.timeline) this.transport.show();
    this.redraw();
  }

  /** Shows the panels that the lesson picks, or else all, and gives each its part of the grid. */
  layOut() {
    const picked = this.staging.panels.map((name) => this.panelNamed(name)).filter(Boolean);
    const shown = picked.length ? picked : this.panels;
    const places = shown.map((panel) => panel.spec.place);
    const { template, areas } = gridFor(picked.length ? inOneRow(places) : places);
    this.grid.style.gridTemplate = template;
    for (const panel of this.panels) {
      panel.node.hidden = !shown.includes(panel);
      panel.node.style.gridArea = areas[shown.indexOf(panel)] ?? "";
      panel.node.classList.toggle("sl-alone", shown.length === 1);
    }
    this.offerPanels(this.staging === UNSTAGED ? [] : shown.filter((panel) => !this.hides(panel.name)));
  }

  /** Beside a lesson's words, a phone has room for one panel. Buttons lead to the others. @param {Panel[]} panels */
  offerPanels(panels) {
    const choose = (chosen) => {
      this.phoneChoice = { showingId: this.staging.showingId, name: chosen?.name };
      for (const panel of this.panels)
        panel.node.classList.toggle("sl-aside", Boolean(chosen) && panel !== chosen);
      for (const [index, button] of buttons.entries())
        button.setAttribute("aria-pressed", panels[index] === chosen);
    };
    const buttons = panels.map((panel) =>
      element(
        "button",
        { type: "button", onclick: () => choose(panel) },
        panel.choice.title ?? panel.spec.title,
      ),
    );
    this.chooser.replaceChildren(...(buttons.length > 1 ? buttons : []));
    const isSameBeat = this.phoneChoice?.showingId === this.staging.showingId;
    const wanted = isSameBeat ? this.phoneChoice?.name : this.staging.highlight;
    choose(panels.find((panel) => panel.name === wanted) ?? panels[0]);
  }

  /** @param {string} name @returns {Panel | undefined} */
  panelNamed(name) {
    return this.panels.find((panel) => panel.name === name);
  }

  /** Whether the open lesson hides this panel, or this aspect of all panels. @param {string} name */
  hides(name) {
    return this.staging.hide.includes(name);
  }

  /** Goes back, and plays up to the present step. @param {number} from @param {() => void} done */
  playFrom(from, done) {
    if (from >= this.transport.step) return done();
    const segment = this.transport.rewind(from, done);
    // The figures are drawn first, or the opening steps would pass unseen.
    this.redraw();
    this.queue = this.queue.then(() => {
      if (this.transport.segment === segment) this.transport.play(segment);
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

  /** Keeps the panels that the new board has too, so that nothing blinks. @param {any[]} specs */
  arrange(specs) {
    const old = this.panels;
    const reusable = ({ name, kind }) => old.find((panel) => panel.name === name && panel.kind === kind);
    this.panels = specs.map((spec) => reusable(spec) ?? new Panel(spec.name, spec.kind));
    for (const panel of old) {
      if (this.panels.includes(panel)) continue;
      this.resizes.unobserve(panel.host);
      panel.destroy();
    }
    for (const [index, panel] of this.panels.entries()) {
      if (!old.includes(panel)) this.resizes.observe(panel.host);
      // A phone stacks the panels in the order of their elements.
      const occupant = this.grid.children[index] ?? null;
      if (occupant !== panel.node) this.grid.insertBefore(panel.node, occupant);
    }
  }

  /** @param {Record<string, any>} views */
  setViews(views) {
    Object.assign(this.views, views);
    for (const panel of this.panels) panel.follow(this.views);
    if (this.spec) this.redraw();
  }

  /** Changes one of the views' settings at once, and tells Python. @param {string} setting @param {any} value */
  changeView(setting, value) {
    this.setViews({ [setting]: value });
    this.send(setting, value);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (!this.root.isConnected) return;
    const isUnclaimed = this.ownsPage && !document.querySelector("[data-engaged] .sl-transport");
    if (!isUnclaimed && !this.root.hasAttribute("data-engaged")) return;
    if (event.key === "Escape" && this.root.querySelector(".sl-enlarged")) {
      event.stopPropagation();
      this.changeView("enlarged", "");
    } else if (this.spec?.timeline) this.transport.onKey(event);
  }

  /** @param {string} json frames for the paused step, where the board has only some steps */
  setExact(json) {
    this.frames.exact = decode(json);
    if (!this.transport.isBusy) this.redraw();
  }

  /** @param {string} message one that was not ready with the rest @param {Record<string, string>} terms */
  setMessage(message, terms) {
    this.spec.message = message;
    this.spec.terms = { ...this.spec.terms, ...terms };
    this.showMessage();
  }

  /** The step has changed. @param {boolean} isSmooth more moves are expected at once */
  onMove(isSmooth) {
    this.paint();
    if (this.spec.timeline.live) this.askForStep();
    else if (isSmooth) this.root.dataset.step = this.transport.step;
    clearTimeout(this.timer);
    if (!this.transport.isBusy)
      this.timer = setTimeout(() => this.redraw(), isSmooth ? AFTER_SCRUBBING : AFTER_A_STEP);
  }

  /** Shows the step on the canvases, which is quick enough for every frame. */
  paint() {
    if (this.root.dataset.state !== "moving") this.root.dataset.state = "moving";
    const { step } = this.transport;
    for (const panel of this.panels) panel.paint(step);
    // The words come last. Text on a canvas would otherwise make the browser lay the page out twice.
    for (const panel of this.panels) {
      if (panel.canPaint) panel.showCaption(step);
    }
    this.showMessage();
  }

  showMessage() {
    const { message } = this.spec;
    const own = Array.isArray(message) ? (message[this.transport.step] ?? message.at(-1)) : message;
    const previewed = this.hides("numbers") ? undefined : this.frames.preview?.message;
    setExplained(this.message, previewed ?? own, this.spec.terms);
  }

  /** @returns {string} a text that changes whenever a panel's size does */
  sizes() {
    return this.panels.map(({ host }) => `${host.clientWidth}×${host.clientHeight}`).join();
  }

  /** Brings the plotly figures up to date. Requests that come while one is waiting are merged. */
  redraw() {
    if (this.isRedrawWaiting) return;
    this.isRedrawWaiting = true;
    this.queue = this.queue.then(() => this.drawFigures()).catch(reportError);
  }

  async drawFigures() {
    this.isRedrawWaiting = false;
    if (this.alive.signal.aborted) return;
    if (this.preview.isActive) return this.paint();
    const { step, last } = this.transport;
    this.showMessage();
    for (const panel of this.panels) panel.fitCaption(step);
    // A new run on the same axes is painted on the canvas first, because plotly takes several frames.
    const paintsFirst = this.canPaintFirst && this.sizes() === this.drawnSizes;
    this.canPaintFirst = false;
    this.drawnSizes = this.sizes();
    for (const panel of this.panels) {
      if (!paintsFirst || !panel.canPaint) await panel.draw(step);
    }
    this.root.dataset.lastStep = last;
    this.root.dataset.run = this.id;
    this.root.dataset.showing = this.staging.showingId ?? "";
    if (paintsFirst) return this.onMove(true);
    if (this.transport.isBusy || this.preview.isActive || step !== this.transport.step) return this.paint();
    this.root.dataset.step = step;
    this.root.dataset.state = "resting";
    this.reportStep();
  }

  /** Where Python draws each step, the next is asked for only once the last is on the page. */
  askForStep() {
    if (this.pageStep === Math.min(this.reportedStep, this.transport.last)) this.reportStep();
  }

  reportStep() {
    if (!this.spec?.timeline || !this.root.isConnected || this.transport.segment) return;
    if (this.transport.wanted === this.reportedStep) return;
    this.reportedStep = this.transport.wanted;
    this.send("step", this.reportedStep);
  }

  /** Goes where Python says, without telling it back. @param {number} step */
  goTo(step) {
    this.transport.stop();
    this.transport.wanted = step;
    this.reportedStep = step;
    if (this.spec?.timeline) this.transport.show();
    this.redraw();
  }

  destroy() {
    this.alive.abort();
    this.transport.stop();
    clearTimeout(this.timer);
    this.resizes.disconnect();
    this.preview.destroy();
    for (const panel of this.panels) panel.destroy();
    this.root.remove();
  }
}
