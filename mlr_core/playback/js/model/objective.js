// The loss and its gradient, for the preview. `model/objective.py` is the original, and a test holds this to it.
//
// Weights are M×K, row by row, in one array. The first K are the biases.

import { basis, Probe } from "./model.js";

/**
 * @typedef {object} Rows
 * @property {Float64Array[]} columns one for each feature
 * @property {ArrayLike<number>} labels
 * @property {Float64Array | null} weights each row's share of the loss
 * @property {ArrayLike<number> | null} copies how often each row counts in the confusion matrix
 * @property {number} scale what the summed loss is multiplied by
 * @property {number} l2
 */

/**
 * For each link, a function that takes one point's activations and its true class, and returns its loss.
 * It leaves the outputs y in place of the activations.
 * @type {Record<string, (values: Float64Array, label: number) => number>}
 */
const POINT_LOSSES = {
  softmax(values, label) {
    let largest = values[0];
    for (let k = 1; k < values.length; k++) if (values[k] > largest) largest = values[k];
    const shortfall = largest - values[label];
    let total = 0;
    for (let k = 0; k < values.length; k++) {
      values[k] = values[k] === largest ? 1 : Math.exp(values[k] - largest);
      total += values[k];
    }
    for (let k = 0; k < values.length; k++) values[k] /= total;
    return Math.log(total) + shortfall;
  },
  sigmoid(values, label) {
    let loss = 0;
    for (let k = 0; k < values.length; k++) {
      const against = k === label ? -values[k] : values[k];
      // This is ln(1 + exp(against)), in a form that cannot overflow.
      loss += Math.max(against, 0) + Math.log1p(Math.exp(-Math.abs(against)));
      values[k] = 1 / (1 + Math.exp(-values[k]));
    }
    return loss;
  },
  identity(values, label) {
    let loss = 0;
    for (let k = 0; k < values.length; k++) loss += 0.5 * (values[k] - Number(k === label)) ** 2;
    return loss;
  },
};

/**
 * For each link, the second derivative of one point's loss as its activations move along `change`.
 * @type {Record<string, (outputs: number[], change: Float64Array) => number>}
 */
const POINT_CURVATURES = {
  softmax(outputs, change) {
    const mean = outputs.reduce((sum, y, k) => sum + y * change[k], 0);
    return outputs.reduce((sum, y, k) => sum + y * (change[k] - mean) ** 2, 0);
  },
  sigmoid: (outputs, change) => outputs.reduce((sum, y, k) => sum + y * (1 - y) * change[k] ** 2, 0),
  identity: (_, change) => dot(change, change),
};

/** @param {ArrayLike<number>} one @param {ArrayLike<number>} other */
export function dot(one, other) {
  let sum = 0;
  for (let index = 0; index < one.length; index++) sum += one[index] * other[index];
  return sum;
}

export class Objective {
  /** @param {import("./model.js").Model} model @param {Rows} rows @param {number} classes */
  constructor(model, rows, classes) {
    this.rows = rows;
    this.classes = classes;
    this.link = model.link;
    this.phi = basis(model, rows.columns);
    this.size = this.phi.values.length / this.phi.count;
    this.probe = new Probe(model, this.phi, classes);
  }

  /** @param {number} n @returns {Float64Array} φ of one row */
  phiOf(n) {
    return this.phi.values.subarray(n * this.size, (n + 1) * this.size);
  }

  /**
   * The loss, with its penalty.
   * @param {Float64Array} weights
   * @param {Float64Array} [gradient] is overwritten with the loss's gradient
   */
  loss(weights, gradient) {
    const { classes, size } = this;
    const { labels, weights: rowWeights, scale, l2 } = this.rows;
    const { values: phi, count } = this.phi;
    const pointLoss = POINT_LOSSES[this.link];
    const values = new Float64Array(classes);
    let summed = 0;
    gradient?.fill(0);
    for (let n = 0; n < count; n++) {
      for (let k = 0; k < classes; k++) {
        let activation = 0;
        for (let m = 0; m < size; m++) activation += phi[n * size + m] * weights[m * classes + k];
        values[k] = activation;
      }
      const rowWeight = rowWeights ? rowWeights[n] : 1;
      summed += rowWeight * pointLoss(values, labels[n]);
      if (!gradient) continue;
      // The gradient is error times feature, where the error is y − t.
      values[labels[n]] -= 1;
      for (let m = 0; m < size; m++) {
        const feature = rowWeight * phi[n * size + m];
        for (let k = 0; k < classes; k++) gradient[m * classes + k] += values[k] * feature;
      }
    }
    if (gradient) {
      for (let index = classes; index < weights.length; index++) gradient[index] += l2 * weights[index];
      for (let index = 0; index < weights.length; index++) gradient[index] *= scale;
    }
    return scale * summed + this.penalty(weights);
  }

  /** The biases have no penalty. @param {Float64Array} weights */
  penalty(weights) {
    const slopes = weights.subarray(this.classes);
    return 0.5 * this.rows.l2 * this.rows.scale * dot(slopes, slopes);
  }

  /** dᵀHd, without forming the Hessian H. @param {Float64Array} weights @param {Float64Array} direction d */
  curvatureAlong(weights, direction) {
    const { probe, rows } = this;
    const changes = new Probe(probe.model, this.phi, this.classes);
    probe.evaluate(weights);
    changes.evaluate(direction);
    let summed = 0;
    for (let n = 0; n < probe.count; n++)
      summed +=
        (rows.weights?.[n] ?? 1) * POINT_CURVATURES[this.link](probe.outputs(n), changes.activationsOf(n));
    return rows.scale * summed + 2 * this.penalty(direction);
  }

  /** @param {Float64Array} weights @returns {Float64Array} K×K, with the true classes as rows */
  confusion(weights) {
    const { classes, probe, rows } = this;
    const counts = new Float64Array(classes * classes);
    probe.evaluate(weights);
    for (let n = 0; n < probe.count; n++)
      counts[rows.labels[n] * classes + probe.winners[n]] += rows.copies?.[n] ?? 1;
    return counts;
  }

  /**
   * One row's numbers. Its loss is without the row's weight.
   * @param {Float64Array} weights @param {number} n
   * @returns {{activations: Float64Array, outputs: Float64Array, errors: Float64Array, loss: number}}
   */
  point(weights, n) {
    const probe = new Probe(this.probe.model, { values: this.phiOf(n), count: 1 }, this.classes);
    probe.evaluate(weights);
    const label = this.rows.labels[n];
    const outputs = probe.activations.slice();
    const loss = POINT_LOSSES[this.link](outputs, label);
    const errors = outputs.map((output, k) => output - Number(k === label));
    return { activations: probe.activations, outputs, errors, loss };
  }
}
