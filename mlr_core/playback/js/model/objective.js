// The loss, its gradient and the confusion matrix of weights that someone is dragging, at the display's rate.
// `model/objective.py` is the original, and a browser test holds this to it.

import { basis, Probe } from "./model.js";

/**
 * @typedef {object} Rows
 * @property {Float64Array} x1
 * @property {Float64Array} x2
 * @property {ArrayLike<number>} labels
 * @property {Float64Array | null} weights each row's share of the loss
 * @property {ArrayLike<number> | null} copies how often each row counts in the scores
 * @property {number} scale what the summed loss is multiplied by
 * @property {number} l2
 */

const softplus = (value) => Math.max(value, 0) + Math.log1p(Math.exp(-Math.abs(value)));

export class Objective {
  /** @param {import("./model.js").Model} model @param {Rows} rows @param {number} classes */
  constructor(model, rows, classes) {
    this.rows = rows;
    this.classes = classes;
    this.link = model.link;
    this.phi = basis(model, rows.x1, rows.x2);
    this.probe = new Probe(model, this.phi, classes);
  }

  /** At the weights last evaluated, and without the row's weight. @param {number} n */
  pointLoss(n) {
    const activations = this.probe.activationsOf(n);
    const label = this.rows.labels[n];
    const largest = activations[this.probe.winners[n]];
    let sum = 0;
    for (let k = 0; k < this.classes; k++) {
      const activation = activations[k];
      if (this.link === "softmax") sum += Math.exp(activation - largest);
      else if (this.link === "sigmoid") sum += softplus(k === label ? -activation : activation);
      else sum += 0.5 * (activation - Number(k === label)) ** 2;
    }
    return this.link === "softmax" ? Math.log(sum) + largest - activations[label] : sum;
  }

  /** y − t. @param {number} n @returns {number[]} */
  errors(n) {
    const errors = this.probe.outputs(n);
    errors[this.rows.labels[n]] -= 1;
    return errors;
  }

  /** A frame asks twice: for the captions, and for the arrows. @param {Float64Array} weights M×K, row by row */
  evaluate(weights) {
    if (weights !== this.weights) Object.assign(this, { weights, result: this.compute(weights) });
    return this.result;
  }

  /** @param {Float64Array} weights */
  compute(weights) {
    const { classes, rows, probe, phi } = this;
    probe.evaluate(weights);
    const gradient = new Float64Array(weights.length);
    const confusion = new Float64Array(classes * classes);
    let summed = 0;
    let squares = 0;
    for (let n = 0; n < probe.count; n++) {
      const share = rows.weights?.[n] ?? 1;
      const errors = this.errors(n);
      summed += share * this.pointLoss(n);
      confusion[rows.labels[n] * classes + probe.winners[n]] += rows.copies?.[n] ?? 1;
      for (let m = 0; m < phi[n].length; m++)
        for (let k = 0; k < classes; k++) gradient[m * classes + k] += share * errors[k] * phi[n][m];
    }
    // The biases, which come first, go free.
    for (let at = classes; at < weights.length; at++) {
      squares += weights[at] ** 2;
      gradient[at] += rows.l2 * weights[at];
    }
    const penalty = 0.5 * rows.l2 * squares * rows.scale;
    const scaled = gradient.map((slope) => slope * rows.scale);
    return { summed, penalty, loss: summed * rows.scale + penalty, gradient: scaled, confusion };
  }
}
