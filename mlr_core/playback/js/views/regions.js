// Decision regions under the points, with misclassified points ringed and the SGD batch in gold.

import { areSame } from "../board/payload.js";
import { basis, Probe } from "../model/model.js";
import { copyOfPoints } from "../painting/crowd.js";
import { Marks, marked } from "../painting/marks.js";
import { Shading } from "../painting/shading.js";
import { View } from "./view.js";

// Hover reads the outputs from a grid with this many nodes along each axis.
const HOVER_NODES = 56;
// With more points than this, play uses a picture of them.
const CROWD = 1000;

export class RegionsView extends View {
  /** @param {HTMLElement} host */
  constructor(host) {
    super(host);
    // At rest the figure has a picture of the regions, which takes a moment to load. The canvas stays behind it.
    this.canvas.classList.add("sl-backdrop");
    /** Where points have been dragged to, until Python has caught up. @type {Map<number, number[]>} */
    this.moves = new Map();
  }

  /** @param {any} spec @param {import("./view.js").Stage} stage */
  load(spec, stage) {
    super.load(spec, stage);
    const classTraces = spec.figure.data.filter((trace) => trace.meta);
    const count = classTraces.reduce((sum, trace) => sum + trace.x.length, 0);
    this.xs = new Float64Array(count);
    this.ys = new Float64Array(count);
    this.labels = new Uint8Array(count);
    for (const { x, y, meta } of classTraces) {
      meta.members.forEach((member, index) => {
        this.xs[member] = x[index];
        this.ys[member] = y[index];
        this.labels[member] = meta.label;
      });
    }
    for (const [member, [x, y]] of this.moves) {
      this.xs[member] = x;
      this.ys[member] = y;
    }
    this.points = null;
  }

  /** A moved point changes the standardising, and so the model. @returns {import("../model/model.js").Model} */
  get model() {
    return this.stage.frames.preview?.model ?? this.spec.model;
  }

  /** @param {number} member a point's position among those drawn @param {number[]} to in the data's units */
  movePoint(member, [x, y]) {
    this.moves.set(member, [x, y]);
    this.xs[member] = x;
    this.ys[member] = y;
    this.points = null;
  }

  forgetMoves() {
    this.moves.clear();
  }

  /** @param {number} step @returns {Float64Array} */
  weights(step) {
    return this.stage.frames.at(this.spec.series, step).value;
  }

  /** The marks that go under points. @param {number} step @returns {{members: number[], marker: any}[]} */
  marks(step) {
    const { model } = this;
    if (this.points?.model !== model) {
      this.points = new Probe(model, basis(model, [this.xs, this.ys]), this.spec.colours.length);
    }
    this.points.evaluate(this.weights(step));
    return marked(this, this.labels, step);
  }

  /** @param {number} step */
  figure(step) {
    const marks = this.marks(step).map(({ members, marker }, index) => ({
      type: "scatter",
      uid: `moving${index}`,
      mode: "markers",
      x: members.map((n) => this.xs[n]),
      y: members.map((n) => this.ys[n]),
      marker,
      showlegend: false,
      hoverinfo: "skip",
    }));
    const points = this.spec.figure.data.map((trace) =>
      trace.meta
        ? { ...trace, customdata: Array.from(trace.meta.members, (n) => this.points.outputs(n)) }
        : trace,
    );
    return { data: [this.hoverLayer(step), ...marks, ...points], layout: this.spec.figure.layout };
  }

  /** An unseen heatmap of the predicted class, which carries the outputs for hover. @param {number} step */
  hoverLayer(step) {
    const { xaxis, yaxis } = this.spec.figure.layout;
    const [x, y] = (this.zoom ?? [xaxis.range, yaxis.range]).map(([low, high]) =>
      Array.from({ length: HOVER_NODES }, (_, i) => low + ((high - low) * (i + 0.5)) / HOVER_NODES),
    );
    const xs = y.flatMap(() => x);
    const ys = y.flatMap((height) => x.map(() => height));
    const probe = new Probe(this.spec.model, basis(this.spec.model, [xs, ys]), this.spec.colours.length);
    probe.evaluate(this.weights(step));
    const grid = (read) => y.map((_, row) => x.map((_, column) => read(row * HOVER_NODES + column)));
    return {
      ...this.spec.hover,
      x,
      y,
      z: grid((n) => probe.winners[n]),
      customdata: grid((n) => probe.outputs(n)),
    };
  }

  /** The shading goes into the figure as a picture, so that panning and downloads take it along. */
  async settle(step) {
    this.crowd = this.crowd?.remove();
    this.shading = new Shading(this, this.model);
    this.painter = new Marks(this);
    this.shading.paint(this.context, this.weights(step));
    const [left, right] = this.xaxis.range;
    const [bottom, top] = this.yaxis.range;
    const place = { xref: "x", yref: "y", x: left, y: top, sizex: right - left, sizey: top - bottom };
    const picture = { source: this.canvas.toDataURL(), sizing: "stretch", layer: "below", ...place };
    await Plotly.relayout(this.plot, { "images[0]": picture });
  }

  /** @param {number} step */
  paint(step) {
    if (!this.crowd && this.labels.length > CROWD) {
      this.crowd = copyOfPoints(this);
      this.plot.before(this.crowd);
    }
    if (!areSame(this.shading.probe.model, this.model)) this.shading.useModel(this.model);
    this.shading.paint(this.context, this.weights(step));
    for (const { members, marker } of this.marks(step)) this.painter.paint(members, marker, this.xs, this.ys);
  }
}
