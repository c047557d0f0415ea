// φᵀW and its softmax or sigmoid, for painting.

/**
 * @typedef {object} Model
 * @property {Float64Array} centre
 * @property {Float64Array} spread
 * @property {Uint16Array[]} [powers] a polynomial basis
 * @property {Float64Array[]} [peaks] or Gaussian bumps, after the constant
 * @property {"softmax" | "sigmoid" | "identity"} link from activations to outputs
 * @typedef {{values: Float64Array, count: number}} Phi φ of `count` points, one point after another
 */

/** @param {Float64Array} z a scaled point @param {ArrayLike<number>} powers */
function monomial(z, powers) {
  let product = 1;
  for (let d = 0; d < z.length; d++) {
    for (let factor = 0; factor < powers[d]; factor++) product *= z[d];
  }
  return product;
}

/** @param {Float64Array} z a scaled point @param {ArrayLike<number>} peak */
function bump(z, peak) {
  let squaredDistance = 0;
  for (let d = 0; d < z.length; d++) squaredDistance += (z[d] - peak[d]) ** 2;
  return Math.exp(-0.5 * squaredDistance);
}

/** @param {Model} model @param {ArrayLike<number>[]} columns one for each feature @returns {Phi} */
export function basis({ centre, spread, powers, peaks }, columns) {
  const size = powers ? powers.length : peaks.length + 1;
  const count = columns[0].length;
  const values = new Float64Array(count * size);
  const z = new Float64Array(columns.length);
  for (let n = 0; n < count; n++) {
    for (let d = 0; d < z.length; d++) z[d] = (columns[d][n] - centre[d]) / spread[d];
    values[n * size] = 1;
    for (let m = 1; m < size; m++)
      values[n * size + m] = powers ? monomial(z, powers[m]) : bump(z, peaks[m - 1]);
  }
  return { values, count };
}

/** @param {ArrayLike<number>[]} rows φ for each point @returns {Phi} */
export function phiOf(rows) {
  const size = rows[0]?.length ?? 0;
  const values = new Float64Array(rows.length * size);
  for (const [n, row] of rows.entries()) values.set(row, n * size);
  return { values, count: rows.length };
}

/** Activations and predictions at fixed points, in buffers that every frame reuses. */
export class Probe {
  /** @param {Model} model @param {Phi} phi @param {number} classes */
  constructor(model, { values, count }, classes) {
    this.model = model;
    this.classes = classes;
    this.count = count;
    this.phi = values;
    this.activations = new Float64Array(count * classes);
    this.winners = new Uint8Array(count);
  }

  /** @param {Float64Array} weights M×K, row by row */
  evaluate(weights) {
    const { phi, classes, activations, winners } = this;
    const size = weights.length / classes;
    for (let n = 0; n < this.count; n++) {
      let best = -Infinity;
      for (let k = 0; k < classes; k++) {
        let sum = 0;
        for (let m = 0; m < size; m++) sum += phi[n * size + m] * weights[m * classes + k];
        activations[n * classes + k] = sum;
        if (sum > best) {
          best = sum;
          winners[n] = k;
        }
      }
    }
  }

  /** @param {number} n @returns {Float64Array} */
  activationsOf(n) {
    return this.activations.subarray(n * this.classes, (n + 1) * this.classes);
  }

  /** @param {number} n @returns {number[]} */
  outputs(n) {
    const { activations, classes, model } = this;
    const own = [];
    const largest = activations[n * classes + this.winners[n]];
    for (let k = 0; k < classes; k++) own.push(activations[n * classes + k]);
    if (model.link === "identity") return own;
    if (model.link === "sigmoid") return own.map((activation) => 1 / (1 + Math.exp(-activation)));
    let total = 0;
    for (let k = 0; k < classes; k++) {
      own[k] = Math.exp(own[k] - largest);
      total += own[k];
    }
    for (let k = 0; k < classes; k++) own[k] /= total;
    return own;
  }

  /** By how much the winner's output leads the runner-up's, from 0 (a tie) to 1. @param {number} n */
  lead(n) {
    const { activations, classes } = this;
    const winner = this.winners[n];
    let second = -Infinity;
    let secondShare = 0;
    let total = 1;
    for (let k = 0; k < classes; k++) {
      if (k === winner) continue;
      const behind = activations[n * classes + k] - activations[n * classes + winner];
      if (behind > second) second = behind;
      // Further behind than this, a class changes no pixel.
      if (behind < -7) continue;
      const share = Math.exp(behind);
      total += share;
      if (share > secondShare) secondShare = share;
    }
    return this.model.link === "softmax" ? (1 - secondShare) / total : Math.min(1, -second);
  }
}
