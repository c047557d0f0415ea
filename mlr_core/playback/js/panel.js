// A titled card around one view, with its caption, its choices and its enlarge button.

import { Arrows } from "./arrows.js";
import { Brush } from "./brush.js";
import { element, iconButton, setIcon, setText } from "./dom.js";
import { setExplained } from "./glossary.js";
import { LinesView } from "./lines.js";
import { MatrixView } from "./matrix.js";
import { PadView } from "./pad.js";
import { areSame } from "./payload.js";
import { ProjectionView } from "./projection.js";
import { RegionsView } from "./regions.js";
import { saveMenu } from "./slides.js";
import { TableView } from "./table.js";
import { View } from "./view.js";

const VIEWS = {
  figure: View,
  lines: LinesView,
  matrix: MatrixView,
  pad: PadView,
  projection: ProjectionView,
  regions: RegionsView,
  table: TableView,
};

const NUMBER = /(?<![\w.])\d[\d,]*(\.\d+)?(e[-+−]?\d+)?/g;

/** @param {...(string | false | undefined)} parts */
const joined = (...parts) => parts.filter(Boolean).join(" · ");

export class Panel {
  /** @param {string} name @param {keyof VIEWS} kind */
  constructor(name, kind) {
    Object.assign(this, { name, kind });
    this.title = element("span", { class: "sl-title" });
    this.caption = element("span", { class: "sl-caption" });
    this.switches = element("span", { class: "sl-switches", role: "group" });
    const flip = () => this.stage.switch(this.spec.toggle, !this.stage.views[this.spec.toggle]);
    this.toggle = element("button", { type: "button", class: "sl-toggle", onclick: flip });
    this.enlarge = iconButton("Enlarge", "Enlarge", () =>
      this.stage.switch("enlarged", this.stage.views.enlarged === name ? "" : name),
    );
    this.host = element("div", { class: "sl-plot" });
    const header = element(
      "div",
      { class: "sl-header" },
      this.title,
      this.caption,
      this.switches,
      this.toggle,
      this.enlarge,
    );
    this.node = element(
      "section",
      { class: "sl-panel", "data-view": name },
      header,
      this.host,
      saveMenu(this),
    );
    this.node.style.gridArea = name;
  }

  /** @param {keyof VIEWS} kind */
  useView(kind) {
    if (this.view?.constructor === VIEWS[kind]) return;
    this.view?.destroy();
    this.brush = null;
    this.arrows = this.arrows?.remove();
    this.host.replaceChildren();
    this.view = new VIEWS[kind](this.host);
    this.host.classList.toggle("sl-follows", kind !== "figure");
    // Regions stay on the canvas at rest too, behind the picture of them, which takes a moment to load.
    this.view.canvas?.classList.toggle("sl-backdrop", kind === "regions");
  }

  /** @param {any} spec @param {import("./view.js").Stage} stage */
  load(spec, stage) {
    const drawn = this.ready && this.view.stillPart?.();
    Object.assign(this, { spec, stage, ready: false });
    this.title.title = spec.title;
    this.title.style.borderLeft = spec.colour ? `14px solid ${spec.colour}` : "";
    this.title.style.paddingLeft = spec.colour ? "6px" : "";
    this.node.setAttribute("aria-label", spec.title);
    this.switches.setAttribute("aria-label", `${spec.title}: what to show`);
    const button = ({ label, value, title }) =>
      element(
        "button",
        { type: "button", onclick: () => stage.switch(spec.setting, value), title: title ?? spec.title },
        label,
      );
    this.switches.replaceChildren(...(spec.choices.length > 1 ? spec.choices.map(button) : []));
    setText(this.toggle, spec.toggleLabel);
    this.choice = null;
    this.follow(stage.views);
    if (this.choice.brush) {
      this.brush ??= new Brush(this.view);
      this.brush.load(this.choice.brush);
    }
    if (this.choice.arrows) {
      this.arrows ??= new Arrows(this.view);
      this.arrows.load(this.choice.arrows);
    } else this.arrows = this.arrows?.remove();
    // Where only the frames are new, the canvas can paint them before plotly has caught up.
    this.ready = Boolean(drawn) && areSame(drawn, this.view.stillPart?.());
    this.host.classList.toggle("sl-behind", this.ready);
  }

  /** Show the choice and the size that these settings ask for. @param {Record<string, any>} views */
  follow(views) {
    const { choices, setting, unset, title } = this.spec;
    const choice = choices.find(({ value }) => value === (views[setting] ?? unset)) ?? choices[0];
    for (const button of this.switches.children) {
      button.setAttribute("aria-pressed", button.textContent === choice.label);
    }
    this.toggle.setAttribute("aria-pressed", Boolean(views[this.spec.toggle]));
    this.switches.classList.toggle("sl-changed", choice !== choices[0]);
    const verb = this.node.classList.toggle("sl-enlarged", views.enlarged === this.name)
      ? "Shrink"
      : "Enlarge";
    setIcon(this.enlarge, verb, `${verb} ${title}`);
    if (choice === this.choice) return;
    Object.assign(this, { choice, ready: false });
    setExplained(this.title, choice.title ?? title, this.stage.board.spec.terms);
    this.useView(choice.kind ?? this.kind);
    this.view.load(choice, this.stage);
  }

  /** As the board's staging asks. @param {boolean} isLeftOut */
  dress(isLeftOut) {
    const { board } = this.stage;
    // A table that does not follow the step tells how the runs end.
    const tellsAll =
      this.kind === "table" && ((board.hides("future") && !this.choice.series) || board.hides("numbers"));
    const { highlight } = board.staging;
    const isHighlighted = highlight === this.name || (highlight === "tables" && this.kind === "table");
    this.node.hidden = isLeftOut;
    this.node.classList.toggle("sl-covered", board.hides(this.name) || tellsAll);
    this.node.classList.toggle("sl-framed", isHighlighted);
  }

  /** @param {number} step */
  label(step) {
    setExplained(this.caption, joined(this.captionAt(step), this.choice.hint), this.stage.board.spec.terms);
  }

  /** Make room for the run's longest caption, so that none is cut and the plot holds still. @param {number} step */
  fitCaption(step) {
    const { caption, note, hint, series } = this.choice;
    const steps = this.stage.frames.bySeries[series]?.steps;
    const isThinned = steps && steps.length <= steps.at(-1);
    const texts = this.stage.frames.bySeries[caption]?.values ?? [];
    const longest = texts.reduce((most, text) => (text.length > most.length ? text : most), "");
    this.caption.style.minHeight = "";
    const whole = joined(isThinned && `showing step ${steps.at(-1)}`, longest, note, hint);
    setExplained(this.caption, whole, this.stage.board.spec.terms);
    const room = this.caption.scrollHeight;
    this.label(step);
    this.caption.style.minHeight = `${Math.max(room, this.caption.scrollHeight)}px`;
  }

  /** Without the choice's `hint`, which is an instruction for the screen. @param {number} step */
  captionAt(step) {
    const { caption, note, series } = this.choice;
    const standIn = series ? this.stage.frames.at(series, step).standIn : null;
    const text = joined(
      standIn === null ? "" : `showing step ${standIn}`,
      caption && this.stage.frames.at(caption, step).value,
      // A curve's note tells where it goes.
      this.view.cursor && this.stage.board.hides("future") ? "" : note,
    );
    return this.stage.board.hides("numbers") ? text.replace(NUMBER, "?") : text;
  }

  /** @param {number} step */
  paint(step) {
    if (!this.ready) return;
    this.label(step);
    this.view.paint(step);
    this.arrows?.paint(step);
  }

  /** @param {number} step */
  async rest(step) {
    this.label(step);
    const { choice, view } = this;
    try {
      await view.rest(step);
    } catch (error) {
      // plotly fails when a figure is taken away while it is being drawn.
      if (!view.alive?.signal.aborted) throw error;
    }
    this.ready = choice === this.choice && this.host.clientWidth > 0 && this.host.clientHeight > 0;
    this.host.classList.remove("sl-behind");
    this.brush?.repaint();
    if (this.ready) this.arrows?.paint(step);
  }
}
