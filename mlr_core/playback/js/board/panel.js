// A titled card around one view, with its caption, its choices and its enlarge button.

import { Arrows } from "../dragging/arrows.js";
import { Brush } from "../dragging/brush.js";
import { Landing } from "../dragging/landing.js";
import { Points } from "../dragging/points.js";
import { Start } from "../dragging/start.js";
import { element, iconButton, setIcon, setText } from "../page/dom.js";
import { setExplained } from "../page/glossary.js";
import { VIEWS } from "../views/kinds.js";
import { areSame } from "./payload.js";
import { saveMenu } from "./saving.js";

// What can be laid over a view, by the key of the choice that asks for it. A layer has `load(spec)`,
// `paint(step)` and `remove()`.
const LAYERS = { brush: Brush, points: Points, arrows: Arrows, landing: Landing, start: Start };

const NUMBER = /(?<![\w.])\d[\d,]*(\.\d+)?(e[-+−]?\d+)?/g;

/** @param {...(string | false | undefined)} parts */
function joined(...parts) {
  return parts.filter(Boolean).join(" · ");
}

export class Panel {
  /** @param {string} name @param {keyof VIEWS} kind */
  constructor(name, kind) {
    this.name = name;
    this.kind = kind;
    /** True once plotly has drawn the axes that the canvas paints within. */
    this.canPaint = false;
    /** @type {Map<keyof LAYERS, any>} */
    this.layers = new Map();
    this.title = element("span", { class: "sl-title" });
    this.caption = element("span", { class: "sl-caption" });
    this.switches = element("span", { class: "sl-switches", role: "group" });
    const flip = () => this.board.changeView(this.spec.toggle, !this.board.views[this.spec.toggle]);
    this.toggle = element("button", { type: "button", class: "sl-toggle", onclick: flip });
    const act = () => this.board.send("action", null);
    this.action = element("button", { type: "button", class: "sl-toggle", onclick: act });
    const resize = () => this.board.changeView("enlarged", this.board.views.enlarged === name ? "" : name);
    this.enlarge = iconButton("Enlarge", "Enlarge", resize);
    this.host = element("div", { class: "sl-plot" });
    const header = element("div", { class: "sl-header" });
    header.append(this.title, this.caption, this.switches, this.action, this.toggle, this.enlarge);
    this.node = element("section", { class: "sl-panel", "data-view": name });
    this.node.append(header, this.host, saveMenu(this));
  }

  get board() {
    return this.stage.board;
  }

  /** @param {any} spec a `PanelSpec` @param {import("../views/view.js").Stage} stage */
  load(spec, stage) {
    const drawnView = this.canPaint && this.view;
    const drawnPart = this.canPaint && this.view.stillPart?.();
    this.spec = spec;
    this.stage = stage;
    // A new button could make the header higher, and move the plot under the hand.
    if (!this.board.preview.isActive || !drawnView) this.loadHeader();
    this.loadPlace(spec.place);
    this.choice = null;
    this.follow(this.board.views);
    if (this.board.preview.isActive) {
      this.canPaint = drawnView === this.view;
      return;
    }
    // Where only the frames are new, the canvas can paint them before plotly has caught up.
    this.canPaint = Boolean(drawnPart) && areSame(drawnPart, this.view.stillPart?.());
    this.host.classList.toggle("sl-behind", this.canPaint);
  }

  loadHeader() {
    const { title, colour, choices, setting, toggleLabel, action } = this.spec;
    this.node.setAttribute("aria-label", title);
    this.title.title = title;
    this.title.style.borderLeft = colour ? `14px solid ${colour}` : "";
    this.title.style.paddingLeft = colour ? "6px" : "";
    const buttons = choices.map((choice) => {
      const onclick = () => this.board.changeView(setting, choice.value);
      return element("button", { type: "button", title: choice.title ?? title, onclick }, choice.label ?? "");
    });
    this.switches.setAttribute("aria-label", `${title}: what to show`);
    this.switches.replaceChildren(...(buttons.length > 1 ? buttons : []));
    setText(this.toggle, toggleLabel);
    setText(this.action, action);
  }

  /** The board sets the panel's part of the grid. The styles read the rest. @param {import("./layout.js").Placement} place */
  loadPlace({ area, leastHeight, phoneHeight, isPairedOnPhone }) {
    this.node.style.setProperty("--sl-least-height", `${leastHeight}em`);
    this.node.style.setProperty("--sl-phone-height", `${phoneHeight}px`);
    this.node.classList.toggle("sl-paired", isPairedOnPhone);
    this.node.classList.toggle("sl-strip", area === "strip");
  }

  loadLayers() {
    for (const [key, Layer] of Object.entries(LAYERS)) {
      if (this.choice[key]) {
        if (!this.layers.has(key)) this.layers.set(key, new Layer(this.view));
        this.layers.get(key).load(this.choice[key]);
      } else {
        this.layers.get(key)?.remove();
        this.layers.delete(key);
      }
    }
  }

  /** Shows the choice and the size that these settings ask for. @param {Record<string, any>} views */
  follow(views) {
    const { choices, setting, unset, title } = this.spec;
    const choice = choices.find(({ value }) => value === (views[setting] ?? unset)) ?? choices[0];
    for (const button of this.switches.children) {
      button.setAttribute("aria-pressed", button.textContent === choice.label);
    }
    this.toggle.setAttribute("aria-pressed", Boolean(views[this.spec.toggle]));
    this.switches.classList.toggle("sl-changed", choice !== choices[0]);
    const isEnlarged = views.enlarged === this.name;
    this.node.classList.toggle("sl-enlarged", isEnlarged);
    const verb = isEnlarged ? "Shrink" : "Enlarge";
    setIcon(this.enlarge, verb, `${verb} ${title}`);
    if (choice === this.choice) return;
    this.choice = choice;
    this.canPaint = false;
    setExplained(this.title, choice.title ?? title, this.board.spec.terms);
    this.useView(VIEWS[choice.kind ?? this.kind]);
    this.view.load(choice, this.stage);
    this.loadLayers();
  }

  /** @param {new (host: HTMLElement) => any} ViewClass */
  useView(ViewClass) {
    if (this.view?.constructor === ViewClass) return;
    this.removeView();
    this.view = new ViewClass(this.host);
  }

  removeView() {
    for (const layer of this.layers.values()) layer.remove();
    this.layers.clear();
    this.view?.destroy();
    this.host.replaceChildren();
  }

  /** The canvas paints the curves that a preview changes. A panel that cannot follow it fades. */
  beginPreview() {
    if (this.choice.previewCurves) this.host.classList.add("sl-behind");
    this.node.classList.toggle("sl-outdated", Boolean(this.choice.waitsForRelease));
  }

  /** Covers or frames the panel, as the open lesson asks. */
  applyStaging() {
    const { board, view } = this;
    const { highlight } = board.staging;
    // A table that does not follow the step tells how the runs end.
    const showsFuture = view.isTable && !this.choice.series;
    const isCovered =
      board.hides(this.name) ||
      (showsFuture && board.hides("future")) ||
      ((view.isTable || this.choice.isResult) && board.hides("numbers"));
    const isFramed = highlight === this.name || (view.isTable && highlight === "tables");
    this.node.classList.toggle("sl-covered", Boolean(isCovered));
    this.node.classList.toggle("sl-framed", Boolean(isFramed));
  }

  /** @param {number} step */
  showCaption(step) {
    // A lesson that shows only pictures says itself what to do with them.
    const hint = !this.board.hides("rest") && this.choice.hint;
    setExplained(this.caption, joined(this.captionAt(step), hint), this.board.spec.terms);
  }

  /** Makes room for the run's longest caption, so that none is cut and the plot holds still. @param {number} step */
  fitCaption(step) {
    const { caption, note, hint, series } = this.choice;
    const steps = this.stage.frames.bySeries[series]?.steps;
    const isThinned = steps && steps.length <= steps.at(-1);
    const texts = this.stage.frames.bySeries[caption]?.values ?? [];
    const longest = texts.reduce((most, text) => (text.length > most.length ? text : most), "");
    this.caption.style.minHeight = "";
    const whole = joined(
      isThinned && `showing step ${steps.at(-1)}`,
      longest,
      note,
      !this.board.hides("rest") && hint,
    );
    setExplained(this.caption, whole, this.board.spec.terms);
    const room = this.caption.scrollHeight;
    this.showCaption(step);
    this.caption.style.minHeight = `${Math.max(room, this.caption.scrollHeight)}px`;
  }

  /** The caption without the choice's hint, which is an instruction for the screen. @param {number} step */
  captionAt(step) {
    const { caption, note, series } = this.choice;
    const earlierStep = series ? this.stage.frames.at(series, step).earlierStep : null;
    // The note of a curve over the steps tells how the run ends.
    const hidesNote = this.view.cursor && this.board.hides("future");
    const text = joined(
      earlierStep !== null && `showing step ${earlierStep}`,
      caption && !this.view.hidesOutcome && this.stage.frames.at(caption, step).value,
      !hidesNote && note,
    );
    return this.board.hides("numbers") ? text.replace(NUMBER, "?") : text;
  }

  /** @param {number} step */
  paint(step) {
    if (!this.canPaint) return;
    // A faded panel has nothing new to show, and painting it would slow the drag.
    if (this.fadedStep === step) return;
    if (this.node.matches(".sl-outdated")) this.fadedStep = step;
    this.view.paint(step);
    for (const layer of this.layers.values()) layer.paint(step);
  }

  /** @param {number} step */
  async draw(step) {
    this.showCaption(step);
    const { choice, view } = this;
    try {
      await view.draw(step);
    } catch (error) {
      // plotly fails when a figure is taken away while it is being drawn.
      if (!view.alive?.signal.aborted) throw error;
    }
    this.canPaint = choice === this.choice && this.host.clientWidth > 0 && this.host.clientHeight > 0;
    this.host.classList.remove("sl-behind");
    this.node.classList.remove("sl-outdated");
    this.fadedStep = null;
    if (this.board.preview.isActive) this.beginPreview();
    if (!this.canPaint) return;
    for (const layer of this.layers.values()) layer.paint(step);
  }

  destroy() {
    this.removeView();
    this.node.remove();
  }
}
