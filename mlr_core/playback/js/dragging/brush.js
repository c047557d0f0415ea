// Drawing points on a view. Strokes are numbered and resent until Python confirms them, because
// Streamlit merges messages that follow each other quickly.

import { element } from "../page/dom.js";

/**
 * @typedef {object} BrushSpec
 * @property {"point" | "spray" | "erase"} tool
 * @property {string} label the class of new points
 * @property {string} colour
 * @property {number} radius of the spray and the eraser, as a share of each axis
 * @property {Record<string, number>} confirmed the last stroke that Python has from each brush
 */

// The distance between two dabs of the spray or the eraser, as a share of the axes.
const DAB_SPACING = 0.012;
// A stroke's first dab sprays this many points, so that a single click leaves a cluster.
const FIRST_DROPS = 6;

export class Brush {
  /** @param {import("../views/view.js").View} view */
  constructor(view) {
    this.view = view;
    this.id = Math.random().toString(36).slice(2);
    this.strokes = [];
    this.count = 0;
    this.canvas = element("canvas", {
      class: "sl-brush",
      onpointerdown: (event) => this.begin(event),
      onpointermove: (event) => this.extend(event),
      onpointerup: () => this.end(),
      onpointercancel: () => this.end(),
    });
    view.host.append(this.canvas);
    // A press that turns out to drag a point adds none.
    const cancel = () => {
      this.current = null;
      this.paint();
    };
    view.host.addEventListener("pointgrab", cancel, { signal: view.alive.signal });
  }

  /** @param {BrushSpec} spec */
  load(spec) {
    this.spec = spec;
    this.canvas.dataset.tool = spec.tool;
    this.canvas.dataset.label = spec.label;
    this.strokes = this.strokes.filter((stroke) => stroke.number > (spec.confirmed[this.id] ?? 0));
  }

  /** @param {PointerEvent} event */
  begin(event) {
    if (event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    const { tool, label, colour } = this.spec;
    this.current = { number: ++this.count, tool, label, colour, points: [] };
    this.last = null;
    this.extend(event);
  }

  /** Positions are shares of the axes, from the bottom left. @param {PointerEvent} event */
  extend(event) {
    const pixel = this.current && this.view.pointerAt(event);
    if (!pixel || (this.last && this.current.tool === "point")) return;
    const here = [pixel[0] / this.view.width, 1 - pixel[1] / this.view.height];
    const from = this.last ?? here;
    const dabs = this.last ? Math.floor(Math.hypot(here[0] - from[0], here[1] - from[1]) / DAB_SPACING) : 1;
    if (!dabs) return;
    // A fast hand skips pixels, so fill in the way between two events.
    for (let dab = 1; dab <= dabs; dab++)
      this.dab(from.map((start, axis) => start + ((here[axis] - start) * dab) / dabs));
    this.last = here;
    this.paint();
  }

  /** @param {number[]} at */
  dab([x, y]) {
    const { tool, points } = this.current;
    if (tool !== "spray") {
      points.push([x, y]);
      return;
    }
    const drops = this.last ? 1 : FIRST_DROPS;
    for (let drop = 0; drop < drops; drop++) {
      const distance = this.spec.radius * Math.sqrt(Math.random());
      const angle = 2 * Math.PI * Math.random();
      const inside = (share) => Math.max(0, Math.min(1, share));
      points.push([inside(x + distance * Math.cos(angle)), inside(y + distance * Math.sin(angle))]);
    }
  }

  end() {
    if (!this.current) return;
    this.strokes.push(this.current);
    this.current = null;
    this.view.stage.board.send("strokes", { brush: this.id, strokes: [...this.strokes] });
  }

  remove() {
    this.canvas.remove();
  }

  /** Shows the strokes that the figure does not have yet. */
  paint() {
    const { width, height } = this.view;
    this.canvas.style.cssText = this.view.canvas.style.cssText;
    this.canvas.width = width;
    this.canvas.height = height;
    const context = this.canvas.getContext("2d");
    for (const { tool, colour, points } of [...this.strokes, this.current].filter(Boolean)) {
      const radii = tool === "erase" ? [this.spec.radius * width, this.spec.radius * height] : [4.5, 4.5];
      context.fillStyle = tool === "erase" ? "rgba(128,128,128,0.15)" : colour;
      for (const [x, y] of points) {
        context.beginPath();
        context.ellipse(x * width, (1 - y) * height, ...radii, 0, 0, 2 * Math.PI);
        context.fill();
      }
    }
  }
}
