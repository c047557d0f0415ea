// Regions on a canvas: colour from a coarse grid, smoothed, and boundaries traced between its nodes.

import { basis, Probe } from "../model/model.js";
import { channels } from "../page/dom.js";

const PIXELS_A_CELL = 7;
const MOST_CELLS = 84;

export class Shading {
  /** @param {import("../views/view.js").View} view whose canvas and axes are final
   * @param {import("../model/model.js").Model} model */
  constructor(view, model) {
    const { spec, xaxis, yaxis, width, height } = view;
    const nodes = (pixels) => 2 + Math.min(MOST_CELLS, Math.round(pixels / PIXELS_A_CELL));
    this.columns = nodes(width);
    this.rows = nodes(height);
    this.cell = [width / (this.columns - 1), height / (this.rows - 1)];
    const count = this.columns * this.rows;
    const xs = Float64Array.from({ length: count }, (_, n) => xaxis.p2c((n % this.columns) * this.cell[0]));
    const ys = Float64Array.from({ length: count }, (_, n) =>
      yaxis.p2c(Math.floor(n / this.columns) * this.cell[1]),
    );
    this.nodes = [xs, ys];
    this.classes = spec.colours.length;
    this.useModel(model);
    this.paper = channels(view.stage.look.paper);
    this.tints = spec.colours.map((colour) =>
      channels(colour).map((c, i) => spec.shade * (c - this.paper[i])),
    );
    this.showsClaims = model.link === "sigmoid";
    this.contested = this.paper.map((c) => 0.6 * (128 - c));
    this.ink = view.stage.look.ink;
    this.image = new ImageData(this.columns, this.rows);
    this.small = new OffscreenCanvas(this.columns, this.rows).getContext("2d");
  }

  /** @param {import("../model/model.js").Model} model */
  useModel(model) {
    this.probe = new Probe(model, basis(model, this.nodes), this.classes);
  }

  /** @param {CanvasRenderingContext2D} context @param {Float64Array} weights */
  paint(context, weights) {
    const { probe, paper, columns, rows } = this;
    const pixels = this.image.data;
    probe.evaluate(weights);
    for (let n = 0; n < probe.count; n++) {
      const [first, second] = this.showsClaims ? this.claims(n) : [probe.lead(n), 0];
      const tint = this.tints[probe.winners[n]];
      for (let c = 0; c < 3; c++)
        pixels[4 * n + c] = paper[c] + (first - second) * tint[c] + second * this.contested[c];
      pixels[4 * n + 3] = 255;
    }
    this.small.putImageData(this.image, 0, 0);
    const [across, down] = this.cell;
    context.drawImage(this.small.canvas, -across / 2, -down / 2, columns * across, rows * down);
    this.strokeBoundaries(context);
  }

  /** The lines alone. @param {CanvasRenderingContext2D} context @param {Float64Array} weights */
  paintBoundaries(context, weights) {
    this.probe.evaluate(weights);
    this.strokeBoundaries(context);
  }

  /** For the weights last evaluated. @param {CanvasRenderingContext2D} context */
  strokeBoundaries(context) {
    const { probe, columns, rows } = this;
    context.beginPath();
    for (let row = 0; row < rows - 1; row++) {
      for (let n = row * columns; n < (row + 1) * columns - 1; n++) {
        const here = probe.winners[n];
        const uniform =
          here === probe.winners[n + 1] &&
          here === probe.winners[n + columns] &&
          here === probe.winners[n + columns + 1];
        if (!uniform) this.trace(context, [n, n + 1, n + columns + 1, n + columns]);
      }
    }
    context.strokeStyle = this.ink;
    context.lineWidth = 1.5;
    context.lineCap = "butt";
    context.stroke();
  }

  /** Under one-vs-rest, the shares of a node's cell that one class claims, and that two do. @param {number} n */
  claims(n) {
    const { activations, classes, count } = this.probe;
    const beside = n % this.columns ? n - 1 : n + 1;
    const below = n + this.columns < count ? n + this.columns : n - this.columns;
    let first = 0;
    let second = 0;
    for (let k = 0; k < classes; k++) {
      const here = activations[n * classes + k];
      const slope =
        Math.abs(activations[beside * classes + k] - here) +
        Math.abs(activations[below * classes + k] - here);
      const share = Math.max(0, Math.min(1, 0.5 + here / slope || 0));
      second = Math.max(second, Math.min(first, share));
      first = Math.max(first, share);
    }
    return [first, second];
  }

  /** Join the ties on a cell's sides. @param {CanvasRenderingContext2D} context @param {number[]} corners */
  trace(context, corners) {
    const ties = corners.map((corner, side) => this.tie(corner, corners[(side + 1) % 4])).filter(Boolean);
    const middle = [0, 1].map((axis) => ties.reduce((sum, tie) => sum + tie[axis], 0) / ties.length);
    for (const tie of ties.length === 2 ? [ties[0]] : ties) {
      context.moveTo(...tie);
      context.lineTo(...(ties.length === 2 ? ties[1] : middle));
    }
  }

  /** Where the winners of two neighbouring nodes draw level. @returns {number[] | null} pixels */
  tie(from, to) {
    const { winners, activations, classes } = this.probe;
    if (winners[from] === winners[to]) return null;
    const gap = (n) => activations[n * classes + winners[from]] - activations[n * classes + winners[to]];
    const share = gap(from) / (gap(from) - gap(to));
    const between = (start, end) => start + share * (end - start);
    return [
      between(from % this.columns, to % this.columns) * this.cell[0],
      between(Math.floor(from / this.columns), Math.floor(to / this.columns)) * this.cell[1],
    ];
  }
}
