// Plotly at rest, canvas in motion.
//
// A view is a transparent plotly figure above a canvas. At rest the figure holds everything, so hover,
// zoom and saving work. In motion a style rule hides the figure's changing layers, and the canvas
// paints them in their place. Axes, points and outlines are plotly's throughout.

import { element } from "../page/dom.js";
import { lengthenTicks, shortenTitle, withLegendFitted } from "./names.js";
import { describedFigure } from "./spoken.js";

// The largest share of a figure that the names on one axis may take.
const NAMES_SHARE = 0.3;
// In ems. plotly fails on a figure that is lower than its margins, as a panel can be while pages change.
const LOWEST = 5;

const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  doubleClick: "reset",
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
};

/**
 * @typedef {object} Stage what a view draws from
 * @property {import("../board/board.js").Board} board
 * @property {import("../board/payload.js").FrameTable} frames
 * @property {import("../board/payload.js").Look} look a saved picture has another than the screen
 */

/** A figure that does not change with the step. The other views extend it. */
export class View {
  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
    this.canvas = element("canvas", { "aria-hidden": "true" });
    this.context = this.canvas.getContext("2d");
    this.plot = element("div", { class: "sl-figure" });
    // A subclass paints the layers that change on the canvas, and the styles then hide plotly's own.
    this.plot.classList.toggle("sl-follows", new.target !== View);
    this.spoken = element("div", { class: "sl-spoken" });
    host.append(this.canvas, this.plot, this.spoken);
    /** How often the figure has been drawn. What was painted for its axes is stale once this changes. */
    this.drawCount = 0;
    this.alive = new AbortController();
    // plotly would turn a swipe into a zoom. Kept from plotly, a swipe scrolls the page, and a tap still clicks.
    const options = { capture: true, passive: true, signal: this.alive.signal };
    host.addEventListener("touchstart", (event) => event.stopPropagation(), options);
  }

  /** @param {any} spec @param {Stage} stage */
  load(spec, stage) {
    this.spec = spec;
    this.stage = stage;
  }

  /** The figure at a step. @param {number} _step @returns {{data: any[], layout: any}} */
  figure(_step) {
    return this.spec.figure;
  }

  /**
   * Everything that plotly still shows during play. A new board with the same can be painted without plotly.
   * @returns {any} nothing if the canvas cannot show a new board
   */
  stillPart() {
    const { peak: _peak, arrows: _arrows, points: _points, ...spec } = this.spec;
    return spec.series && [spec, this.stage.look];
  }

  /** Paint what moves. @param {number} _step */
  paint(_step) {}

  /** Work that needs the figure's final place and size. @param {number} _step */
  async settle(_step) {}

  /** @param {number} step */
  async draw(step) {
    const { clientWidth, clientHeight } = this.host;
    if (!clientWidth || !clientHeight) return;
    const [width, height] = [clientWidth, clientHeight].map((side) =>
      Math.max(side, LOWEST * this.stage.look.size),
    );
    /** The figure's size in pixels. Measuring it during a frame would make the browser lay the page out twice. */
    this.hostSize = { width, height };
    const { xaxis, yaxis } = this.spec.figure.layout;
    const axes = JSON.stringify([xaxis.range, xaxis.type, yaxis.range, yaxis.type, yaxis.scaleratio]);
    // A zoom outlives steps and settings for as long as the axes themselves stay the same.
    const hasNewAxes = axes !== this.axes;
    this.axes = axes;
    if (hasNewAxes) this.zoom = null;
    const { data: traces, layout } = this.figure(step);
    const themed = Object.assign(this.themed(layout), { width, height });
    const data = withLegendFitted(traces, themed);
    if (this.zoom) [themed.xaxis.range, themed.yaxis.range] = structuredClone(this.zoom);
    const config = { ...CONFIG, displayModeBar: this.spec.tools === false ? false : "hover" };
    // To keep two axes to scale, plotly widens them each time that it adjusts its margins. A second drawing,
    // with the margins settled, has the exact ranges.
    if (hasNewAxes && yaxis.scaleanchor)
      await Plotly.newPlot(this.plot, data, structuredClone(themed), config);
    await Plotly[hasNewAxes && !yaxis.scaleanchor ? "newPlot" : "react"](this.plot, data, themed, config);
    if (this.alive.signal.aborted) return;
    if (hasNewAxes) this.listen();
    for (const drawing of this.plot.querySelectorAll(".main-svg"))
      drawing.setAttribute("aria-hidden", "true");
    this.spoken.replaceChildren(this.described(traces, layout));
    this.fitCanvas();
    this.drawCount++;
    await this.settle(step);
  }

  /** For a screen reader. @param {any[]} traces @param {any} layout */
  described(traces, layout) {
    return describedFigure(traces, layout);
  }

  /** @param {any} original */
  themed(original) {
    const { font, size, ink, paper } = this.stage.look;
    const layout = structuredClone(original);
    layout.font.family = font;
    layout.font.size = size;
    layout.hoverlabel.font.size = size;
    for (const axis of [layout.xaxis, layout.yaxis]) axis.title.font.size = size + 1;
    layout.modebar = { orientation: "v", bgcolor: paper, color: "#858b96", activecolor: ink };
    layout.plot_bgcolor = "rgba(0,0,0,0)";
    const { xaxis, yaxis } = layout;
    shortenTitle(xaxis, layout.font.family, this.host.clientWidth - 4 * size);
    shortenTitle(yaxis, layout.font.family, this.host.clientHeight - 3 * size);
    const room = this.roomForNames();
    const left = yaxis.ticktext ? lengthenTicks(layout, yaxis, room.left) : 0;
    if (xaxis.ticktext) {
      // plotly turns the names where they would not fit side by side.
      const column = (this.host.clientWidth - left - 110) / xaxis.ticktext.length;
      lengthenTicks(layout, xaxis, Math.max(column, room.below));
    }
    return layout;
  }

  /** @returns {{left: number, below: number}} pixels */
  roomForNames() {
    return { left: NAMES_SHARE * this.host.clientWidth, below: NAMES_SHARE * this.host.clientHeight };
  }

  listen() {
    this.plot.on("plotly_relayout", (change) => {
      if (!Object.keys(change).some((key) => key.includes("axis."))) return;
      this.zoom = structuredClone([this.xaxis.range, this.yaxis.range]);
      this.stage.board.redraw();
    });
    this.plot.on("plotly_click", ({ points: [point] }) => {
      this.stage.board.panelNamed(this.spec.cellListener)?.view.showCell(point.pointNumber);
      if (!this.spec.clicks) return;
      const member = point.data.meta?.members[point.pointNumber];
      if (member !== undefined) this.stage.board.send("click", [member]);
      else if (this.spec.clicks === "cell") this.stage.board.send("click", point.pointNumber);
    });
  }

  // plotly has no public way to ask where it put the plotting area.
  get xaxis() {
    return this.plot._fullLayout.xaxis;
  }

  get yaxis() {
    return this.plot._fullLayout.yaxis;
  }

  fitCanvas() {
    const { xaxis, yaxis, canvas } = this;
    this.width = xaxis._length;
    this.height = yaxis._length;
    canvas.style.left = `${xaxis._offset}px`;
    canvas.style.top = `${yaxis._offset}px`;
    canvas.style.width = `${this.width}px`;
    canvas.style.height = `${this.height}px`;
    this.ratio = this.stage.look.ratio ?? Math.min(devicePixelRatio, 2);
    canvas.width = Math.max(1, Math.round(this.width * this.ratio));
    canvas.height = Math.max(1, Math.round(this.height * this.ratio));
    this.context.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
  }

  /** @param {PointerEvent} event @returns {number[] | null} pixels inside the plotting area */
  pointerAt(event) {
    const box = this.canvas.getBoundingClientRect();
    const x = event.clientX - box.left;
    const y = event.clientY - box.top;
    return x >= 0 && y >= 0 && x <= box.width && y <= box.height ? [x, y] : null;
  }

  destroy() {
    this.alive.abort();
    Plotly.purge(this.plot);
  }
}
