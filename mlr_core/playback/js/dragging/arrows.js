// Each class's weights as an arrow on the regions, to watch and to drag. docs/mathematics.md has the geometry.

import { element, shape } from "../page/dom.js";
import { setExplained } from "../page/glossary.js";
import { onLoss, onPoint } from "./captions.js";
import { cover, Handle, inside, sheet } from "./handle.js";
import { inRows } from "./start.js";

// Standardised weights of length REACH fill the share FILL of the plot's shorter side.
const FILL = 0.42;
const REACH = 3;
// A bias's track runs from minus this to this, unless a bias is beyond it.
const BIAS_REACH = 5;
// The least distance of a tip from the plot's rim, in pixels.
const RIM = 10;
// The longest dashed arrow is made this many pixels long, so that it reaches out from under its tip.
const GHOST = 44;

const plus = ([x, y], [across, down], times = 1) => [x + times * across, y + times * down];

/** A line with a head. @param {number[]} from @param {number[]} to @returns {string} */
function outline(from, to) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const angle = Math.atan2(from[1] - to[1], from[0] - to[0]);
  const head = Math.min(12, length / 2);
  const [left, right] = [-0.45, 0.45].map((turn) =>
    plus(to, [Math.cos(angle + turn), Math.sin(angle + turn)], head),
  );
  return `M${from}L${to}M${left}L${to}L${right}`;
}

export class Arrows {
  /** @param {import("../views/regions.js").RegionsView} view */
  constructor(view) {
    this.view = view;
    this.drawing = shape("svg", { "aria-hidden": "true" });
    this.layer = sheet("sl-arrows");
    this.words = element("p", { class: "sl-arrow-words" });
    /** @type {Handle[]} */
    this.handles = [];
    view.host.append(this.layer);
    view.host.after(this.words);
  }

  remove() {
    for (const handle of this.handles) handle.release();
    this.layer.remove();
    this.words.remove();
  }

  /** @param {any} spec an `Arrows` from `spec.py` */
  load(spec) {
    const hasSameClasses = String(spec.classes) === String(this.spec?.classes);
    this.spec = spec;
    this.classes = spec.classes.length;
    if (!hasSameClasses) this.build();
    this.words.classList.toggle("sl-with-point", spec.point !== null);
  }

  build() {
    const path = (colour, kind) => shape("path", { class: kind, stroke: colour });
    this.marks = this.view.spec.colours.map((colour, k) => ({
      paths: Object.fromEntries(
        ["track", "halo", "arrow", "ghost", "pull"].map((kind) => [kind, path(colour, `sl-${kind}-line`)]),
      ),
      tip: this.handle(k, "arrow", `Weights of ${this.spec.classes[k]}`, colour),
      bias: this.handle(k, "bias", `Bias of ${this.spec.classes[k]}`, colour),
    }));
    this.handles = this.marks.flatMap(({ tip, bias }) => [bias, tip]);
    this.chosen = shape("circle", { class: "sl-chosen", r: 10 });
    this.biasTitle = shape("text", { "text-anchor": "middle" }, "bias");
    const paths = this.marks.flatMap((mark) => Object.values(mark.paths));
    this.drawing.replaceChildren(this.chosen, this.biasTitle, ...paths);
    this.layer.replaceChildren(this.drawing, ...this.handles.map(({ node }) => node));
  }

  /** @param {number} k @param {"arrow" | "bias"} kind @param {string} name @param {string} colour */
  handle(k, kind, name, colour) {
    const attributes = { [`data-${kind}`]: k, "aria-label": name, style: `--colour: ${colour}` };
    if (kind === "bias") attributes["aria-orientation"] = "vertical";
    return new Handle(
      attributes,
      (to) => this.move(k, kind, to),
      (event) => this.nearest(event),
    );
  }

  /** Handles are a finger wide, so the one on top may not be the one that was meant. @param {PointerEvent} event */
  nearest({ clientX, clientY }) {
    const { x, y } = this.layer.getBoundingClientRect();
    const distance = ({ at }) => Math.hypot(x + at[0] - clientX, y + at[1] - clientY);
    return this.handles.reduce((best, handle) => (distance(handle) < distance(best) ? handle : best));
  }

  /**
   * How weights become pixels. Each slope is divided by its axis's pixels per unit, so that on the screen
   * a boundary is at right angles to the line between two tips.
   * @param {Float64Array} weights
   */
  frameFor(weights) {
    const { xaxis, yaxis, width, height, model } = this.view;
    const { foot, spread } = this.spec;
    const within = (pixel, end) => Math.max(0.2 * end, Math.min(pixel, 0.8 * end));
    const origin = [within(xaxis.c2p(foot[0]), width), within(yaxis.c2p(foot[1]), height)];
    const perUnit = [xaxis, yaxis].map(
      (axis, d) => (axis.c2p(foot[d] + spread[d]) - axis.c2p(foot[d])) / spread[d],
    );
    const perSpread = Math.sqrt(Math.abs(perUnit[0] * spread[0] * perUnit[1] * spread[1]));
    const size = (perSpread * FILL * Math.min(width, height)) / REACH;
    const gains = perUnit.map((pixels, d) => size / (pixels * model.spread[d]));
    const centre = [0, 1].map((d) => (foot[d] - model.centre[d]) / model.spread[d]);
    const frame = { origin, gains, centre, biasReach: BIAS_REACH };
    // All shrink together once the longest would leave the plot.
    let excess = 1;
    for (let k = 0; k < this.classes; k++) {
      this.offset(weights, k, frame).forEach((pixels, d) => {
        const room = pixels > 0 ? [width, height][d] - origin[d] : origin[d];
        excess = Math.max(excess, Math.abs(pixels) / (room - RIM));
      });
      frame.biasReach = Math.max(frame.biasReach, Math.abs(this.bias(weights, k, frame)));
    }
    const { isRight, isTop } = this.spec.corner;
    const length = Math.min(0.3 * height, 120);
    const gap = Math.min(30, (0.4 * width) / this.classes);
    const left = isRight ? width - gap * (this.classes - 0.3) : 0.7 * gap;
    const track = { left, top: isTop ? 30 : height - length - RIM, length, gap };
    return { ...frame, gains: gains.map((gain) => gain / excess), track };
  }

  /** From an arrow's foot to its tip. @param {ArrayLike<number>} weights @param {number} k @param {any} frame */
  offset(weights, k, { gains }) {
    return gains.map((gain, d) => gain * weights[(d + 1) * this.classes + k]);
  }

  /** The activation at the arrows' foot, the middle of the data. With standardised features that is the bias itself. */
  bias(weights, k, { centre }) {
    return centre.reduce((sum, value, d) => sum + value * weights[(d + 1) * this.classes + k], weights[k]);
  }

  /**
   * @param {number} k @param {"arrow" | "bias"} kind @param {number[]} to pixels
   * @returns {import("./handle.js").Move} training starts again from the moved weights
   */
  move(k, kind, to) {
    const { board } = this.view.stage;
    const { origin, gains, centre, biasReach, track } = this.frame;
    const weights = Float64Array.from(this.weights);
    let bias = this.bias(weights, k, this.frame);
    if (kind === "bias") {
      bias = biasReach * Math.max(-1, Math.min(1 - (2 * (to[1] - track.top)) / track.length, 1));
    } else {
      for (const [d, pixel] of inside(to, this.view, RIM).entries())
        weights[(d + 1) * this.classes + k] = Number(((pixel - origin[d]) / gains[d]).toPrecision(4));
    }
    // The activation at the foot stays what it was, whatever the new slopes add to it.
    weights[k] = 0;
    weights[k] = Number((bias - this.bias(weights, k, { centre })).toFixed(4));
    this.weights = weights;
    if (board.transport.wanted !== 0) board.rewind();
    return {
      change: { name: "start", value: weights },
      tell: () => board.send("weights", inRows(weights, this.classes)),
    };
  }

  /** What the next step adds to the weights, where that is known. @param {number} step @param {Float64Array} gradient */
  nextChange(step, gradient) {
    const { stage, spec: regions } = this.view;
    const { preview, transport } = stage.board;
    const knowsNoNextStep = step === transport.last || (preview.isActive && !preview.spec.runs[0].descent);
    if (knowsNoNextStep) return this.spec.rate && gradient.map((slope) => -this.spec.rate * slope);
    const next = stage.frames.at(regions.series, step + 1);
    return next.earlierStep === null && next.value.map((weight, index) => weight - this.weights[index]);
  }

  /** A short step is enlarged, but only so far: near the optimum it must be seen to vanish. @param {ArrayLike<number>} change */
  magnification(change) {
    const lengths = this.marks.map((_, k) => Math.hypot(...this.offset(change, k, this.frame)));
    return Math.max(1, Math.min(GHOST / Math.max(...lengths), this.spec.mostMagnified));
  }

  /** @param {number} step */
  paint(step) {
    const { view, spec } = this;
    const training = view.stage.board.preview.problem.objectives.Train;
    cover(this.layer, view);
    this.weights = view.weights(step);
    // The scale holds still under the hand.
    if (!this.handles.some((handle) => handle.isHeld)) this.frame = this.frameFor(this.weights);
    const { origin, track, biasReach } = this.frame;
    const gradient = new Float64Array(this.weights.length);
    const loss = training.loss(this.weights, gradient);
    const hides = (name) => view.stage.board.hides(name);
    const change = !hides("slopes") && this.nextChange(step, gradient);
    const magnified = change && this.magnification(change);
    const errors = spec.point === null ? null : training.point(this.weights, spec.point).errors;
    const pull =
      errors &&
      !hides("slopes") &&
      this.frame.gains.map((gain, d) => gain * training.phiOf(spec.point)[d + 1] * spec.pullRate);
    this.marks.forEach(({ paths, tip: tipHandle, bias: biasHandle }, k) => {
      const tip = plus(origin, this.offset(this.weights, k, this.frame));
      const bias = this.bias(this.weights, k, this.frame);
      const across = track.left + k * track.gap;
      const knob = [across, track.top + (track.length * (1 - bias / biasReach)) / 2];
      const outlines = {
        track: `M${across},${track.top}v${track.length}m-4,${-track.length / 2}h8`,
        halo: outline(origin, tip),
        arrow: outline(origin, tip),
        ghost: change && outline(tip, plus(tip, this.offset(change, k, this.frame), magnified)),
        pull: pull && outline(tip, plus(tip, pull, -errors[k])),
      };
      for (const [kind, path] of Object.entries(paths)) path.setAttribute("d", outlines[kind] || "");
      const slopes = [1, 2].map((m) => this.weights[m * this.classes + k].toPrecision(3));
      tipHandle.place(tip, slopes.join(" and "));
      biasHandle.place(knob, bias.toFixed(2));
    });
    this.biasTitle.setAttribute("x", track.left + (track.gap * (this.classes - 1)) / 2);
    this.biasTitle.setAttribute("y", track.top - 14);
    const sentences = hides("loss") ? [] : [onLoss(loss, spec)];
    this.chosen.style.display = errors ? "" : "none";
    if (errors) {
      const [xs, ys] = training.rows.columns;
      this.chosen.setAttribute("cx", view.xaxis.c2p(xs[spec.point]));
      this.chosen.setAttribute("cy", view.yaxis.c2p(ys[spec.point]));
      sentences.push(onPoint(training, this.weights, spec, hides));
    }
    setExplained(this.words, hides("numbers") ? "" : sentences.join("\n"), spec.terms);
  }
}
