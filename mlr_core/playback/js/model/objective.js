// The loss and its gradient, for the preview. `model/objective.py` is the original, and a test holds this to it.
//
// Weights are M×K, row by row, in one array. The first K are the biases.

import { LOSSES, multiply } from "./losses.js";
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
  // With two sums, the processor need not wait for each addition before it begins the next.
  let even = 0;
  let odd = 0;
  const last = one.length - 1;
  for (let index = 0; index < last; index += 2) {
    even += one[index] * other[index];
    odd += one[index + 1] * other[index + 1];
  }
  return even + odd + (one.length % 2 ? one[last] * other[last] : 0);
}

/** @param {number} classes @param {number} count of rows @returns {import("./losses.js").Buffers} */
function buffersFor(classes, count) {
  return {
    valuesT: Array.from({ length: classes }, () => new Float64Array(count)),
    largest: new Float64Array(count),
    totals: new Float64Array(count),
  };
}

/** target += factor × source @param {Float64Array} target @param {number} factor @param {Float64Array} source */
function addMultiple(target, factor, source) {
  const count = target.length;
  for (let n = 0; n < count; n++) target[n] += factor * source[n];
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
    // As in the core, Φᵀ and Aᵀ have an array for each basis function and each class. Long loops are faster.
    const { values, count } = this.phi;
    this.phiT = Array.from({ length: this.size }, (_, m) =>
      Float64Array.from({ length: count }, (_, n) => values[n * this.size + m]),
    );
    this.buffers = buffersFor(classes, count);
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
    const { classes, size, phiT } = this;
    const { labels, weights: rowWeights, scale, l2 } = this.rows;
    const { valuesT } = this.buffers;
    for (let k = 0; k < classes; k++) {
      valuesT[k].fill(weights[k]);
      for (let m = 1; m < size; m++) addMultiple(valuesT[k], weights[m * classes + k], phiT[m]);
    }
    const loss = scale * LOSSES[this.link](this.buffers, this.rows) + this.penalty(weights);
    if (!gradient) return loss;
    // The gradient is error times feature, where the error is y − t.
    for (let n = 0; n < labels.length; n++) valuesT[labels[n]][n] -= 1;
    for (let k = 0; k < classes; k++) {
      const errors = valuesT[k];
      if (rowWeights) multiply(errors, rowWeights);
      for (let m = 0; m < size; m++) {
        const index = m * classes + k;
        gradient[index] = scale * (dot(errors, phiT[m]) + (m === 0 ? 0 : l2 * weights[index]));
      }
    }
    return loss;
  }

  /** The biases have no penalty. @param {Float64Array} weights */
  penalty(weights) {
    if (this.rows.l2 === 0) return 0;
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
    const buffers = buffersFor(this.classes, 1);
    for (const [k, values] of buffers.valuesT.entries()) values[0] = probe.activations[k];
    const loss = LOSSES[this.link](buffers, { labels: [label], weights: null });
    const outputs = Float64Array.from(buffers.valuesT, ([output]) => output);
    const errors = outputs.map((output, k) => output - Number(k === label));
    return { activations: probe.activations, outputs, errors, loss };
  }
}
