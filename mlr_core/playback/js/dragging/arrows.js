// Each class's weights as an arrow on the regions, to watch and to drag. docs/mathematics.md has the geometry.

import { Objective } from "../model/objective.js";
import { element, shape } from "../page/dom.js";
import { setExplained } from "../page/glossary.js";
import { accuracyCaption, lossCaption, onLoss, onPoint } from "./captions.js";

// The share of the plot's shorter side that standardised weights of length REACH fill.
const FILL = 0.42;
const REACH = 3;
// A bias's track runs from minus this to this, unless a bias is beyond it.
const BIAS_REACH = 5;
// In pixels: the least distance of a tip from the plot's rim, and what a key moves it by.
const RIM = 10;
const NUDGE = 4;
// In pixels: how long the longest dashed arrow is made, so that it reaches out from under its tip.
const GHOST = 44;
// Milliseconds after the last key until Python is told.
const PAUSE = 350;
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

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
    this.layer = element("div", { class: "sl-arrows" }, this.drawing);
    this.words = element("p", { class: "sl-arrow-words" });
    /** The weights in someone's hand, until a run from them arrives. @type {Float64Array | null} */
    this.byHand = null;
    view.host.append(this.layer);
    view.host.after(this.words);
  }

  remove() {
    clearTimeout(this.timer);
    if (this.grip) this.view.stage.board.transport.isHeld = false;
    this.layer.remove();
    this.words.remove();
  }

  /** @param {any} spec from `screens/train/arrows.py` */
  load(spec) {
    const { model, colours } = this.view.spec;
    const isSameModel = this.classes === colours.length;
    const classes = colours.length;
    this.spec = spec;
    this.classes = classes;
    this.parts = Object.entries(spec.parts).map(([name, rows]) => [
      name,
      new Objective(model, rows, classes),
    ]);
    this.training = this.parts[0][1];
    if (!isSameModel || String(spec.classes) !== this.names) this.build();
    this.names = String(spec.classes);
    this.words.classList.toggle("sl-with-point", spec.point !== null);
    // The run of an earlier move must not take the arrow out of the hand that is moving it again.
    if (isSameModel && this.byHand && (this.grip || this.timer)) this.publish();
    else this.byHand = null;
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
    this.chosen = shape("circle", { class: "sl-chosen", r: 10 });
    this.biasTitle = shape("text", { "text-anchor": "middle" }, "bias");
    const paths = this.marks.flatMap((mark) => Object.values(mark.paths));
    this.drawing.replaceChildren(this.chosen, this.biasTitle, ...paths);
    this.layer.replaceChildren(this.drawing, ...this.marks.flatMap(({ tip, bias }) => [bias, tip]));
  }

  /** @param {number} k @param {"arrow" | "bias"} kind @param {string} name @param {string} colour */
  handle(k, kind, name, colour) {
    const node = element("div", {
      [`data-${kind}`]: k,
      role: "slider",
      tabindex: 0,
      "aria-label": name,
      style: `--colour: ${colour}`,
      onpointerdown: (event) => {
        node.setPointerCapture(event.pointerId);
        this.grip = { from: [event.clientX, event.clientY], frame: this.frame, ...this.nearest(event) };
      },
      onpointermove: (event) => {
        if (!this.grip || !node.hasPointerCapture(event.pointerId)) return;
        const moved = plus([event.clientX, event.clientY], this.grip.from, -1);
        if (moved.some(Boolean)) this.move(this.grip.k, this.grip.kind, plus(this.grip.at, moved));
      },
      onlostpointercapture: () => this.release(),
      onkeydown: (event) => {
        if (!(event.key in KEYS)) return;
        event.preventDefault();
        const [across, down] = KEYS[event.key];
        const way = kind === "bias" ? [0, down - across] : [across, down];
        this.move(k, kind, plus(this.places[kind][k], way, event.shiftKey ? 5 * NUDGE : NUDGE));
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.release(), PAUSE);
      },
    });
    return node;
  }

  /** Handles are a finger wide, so the one on top may not be the one that was meant. @param {PointerEvent} event */
  nearest({ clientX, clientY }) {
    const { x, y } = this.layer.getBoundingClientRect();
    const away = ({ at }) => Math.hypot(x + at[0] - clientX, y + at[1] - clientY);
    return Object.entries(this.places)
      .flatMap(([kind, places]) => places.map((at, k) => ({ kind, k, at })))
      .reduce((best, handle) => (away(handle) < away(best) ? handle : best));
  }

  /**
   * How weights become pixels. Each slope is divided by its axis's pixels per unit, so that on the screen
   * a boundary is at right angles to the line between two tips.
   * @param {Float64Array} weights
   */
  frameFor(weights) {
    const { xaxis, yaxis, width, height, spec: regions } = this.view;
    const { foot, spread } = this.spec;
    const { model } = regions;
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

  /** @param {number} k @param {"arrow" | "bias"} kind @param {number[]} to pixels */
  move(k, kind, to) {
    const { stage, width, height } = this.view;
    const { origin, gains, centre, biasReach, track } = this.frame;
    const weights = Float64Array.from(this.weights);
    let bias = this.bias(weights, k, this.frame);
    if (kind === "bias")
      bias = biasReach * Math.max(-1, Math.min(1 - (2 * (to[1] - track.top)) / track.length, 1));
    else
      [width, height].forEach((end, d) => {
        const pixels = Math.max(RIM, Math.min(to[d], end - RIM)) - origin[d];
        weights[(d + 1) * this.classes + k] = Number((pixels / gains[d]).toPrecision(4));
      });
    weights[k] = 0;
    weights[k] = Number((bias - this.bias(weights, k, { centre })).toFixed(4));
    this.byHand = weights;
    this.publish();
    const { transport } = stage.board;
    transport.isHeld = true;
    transport.seek(0, true);
  }

  /** Every view now shows what the weights in the hand give. */
  publish() {
    const byHand = { [this.view.spec.series]: this.byHand };
    const results = this.parts.map(([name, objective]) => {
      const result = objective.evaluate(this.byHand);
      Object.assign(byHand, {
        [name]: result.confusion,
        [`${name} accuracy`]: accuracyCaption(result.confusion),
      });
      return result;
    });
    const [training, test] = results;
    byHand.losses = lossCaption(training, test, this.training.rows.l2);
    byHand.lossDots = results.map(({ loss }) => loss);
    this.view.stage.frames.byHand = byHand;
  }

  release() {
    const { board } = this.view.stage;
    this.grip = null;
    this.timer = clearTimeout(this.timer);
    if (!board.transport.isHeld) return;
    board.transport.isHeld = false;
    board.onMove(false);
    board.reportStep();
    const rows = [0, 1, 2].map((m) => [...this.byHand.subarray(m * this.classes, (m + 1) * this.classes)]);
    board.send("weights", rows);
  }

  /** What the next step adds to the weights, where that is known. @param {number} step @param {Float64Array} gradient */
  nextChange(step, gradient) {
    const { stage, spec: regions } = this.view;
    if (this.byHand || step === stage.board.transport.last)
      return this.spec.rate && gradient.map((slope) => -this.spec.rate * slope);
    const next = stage.frames.at(regions.series, step + 1);
    return next.earlierStep === null && next.value.map((weight, at) => weight - this.weights[at]);
  }

  /** A short step is enlarged, but only so far: near the optimum it must be seen to vanish. @param {ArrayLike<number>} change */
  magnification(change) {
    const lengths = this.marks.map((_, k) => Math.hypot(...this.offset(change, k, this.frame)));
    return Math.max(1, Math.min(GHOST / Math.max(...lengths), this.spec.mostMagnified));
  }

  /** @param {number} step */
  paint(step) {
    const { view, spec, training } = this;
    this.layer.style.cssText = view.canvas.style.cssText;
    this.weights = view.weights(step);
    this.frame = this.grip?.frame ?? this.frameFor(this.weights);
    const { origin, track, biasReach } = this.frame;
    const result = training.evaluate(this.weights);
    const change = this.nextChange(step, result.gradient);
    const magnified = change && this.magnification(change);
    const errors = spec.point === null ? null : training.errors(spec.point);
    this.places = { arrow: [], bias: [] };
    this.marks.forEach(({ paths, tip: tipHandle, bias: biasHandle }, k) => {
      const tip = plus(origin, this.offset(this.weights, k, this.frame));
      const bias = this.bias(this.weights, k, this.frame);
      const across = track.left + k * track.gap;
      const knob = [across, track.top + (track.length * (1 - bias / biasReach)) / 2];
      const pull =
        errors && this.frame.gains.map((gain, d) => gain * training.phi[spec.point][d + 1] * spec.pullRate);
      const outlines = {
        track: `M${across},${track.top}v${track.length}m-4,${-track.length / 2}h8`,
        halo: outline(origin, tip),
        arrow: outline(origin, tip),
        ghost: change && outline(tip, plus(tip, this.offset(change, k, this.frame), magnified)),
        pull: pull && outline(tip, plus(tip, pull, -errors[k])),
      };
      for (const [kind, path] of Object.entries(paths)) path.setAttribute("d", outlines[kind] || "");
      const slopes = [1, 2].map((m) => this.weights[m * this.classes + k].toPrecision(3));
      this.put(tipHandle, "arrow", tip, slopes.join(" and "));
      this.put(biasHandle, "bias", knob, bias.toFixed(2));
    });
    this.biasTitle.setAttribute("x", track.left + (track.gap * (this.classes - 1)) / 2);
    this.biasTitle.setAttribute("y", track.top - 14);
    this.chosen.setAttribute("cx", errors ? view.xaxis.c2p(training.rows.x1[spec.point]) : -99);
    this.chosen.setAttribute("cy", errors ? view.yaxis.c2p(training.rows.x2[spec.point]) : -99);
    const said = [onLoss(result.loss, spec), errors && onPoint(training, result, spec)]
      .filter(Boolean)
      .join("\n");
    setExplained(this.words, view.stage.board.hides("numbers") ? "" : said, spec.terms);
  }

  /** @param {HTMLElement} handle @param {"arrow" | "bias"} kind @param {number[]} at @param {string} value */
  put(handle, kind, at, value) {
    this.places[kind].push(at);
    handle.style.translate = `${at[0]}px ${at[1]}px`;
    handle.setAttribute("aria-valuetext", value);
  }
}
