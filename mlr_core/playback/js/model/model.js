// φᵀW and its softmax or sigmoid, for painting. The core does the training.

import { rowsOf } from "../board/payload.js";

/**
 * @typedef {object} Model
 * @property {Float64Array} centre
 * @property {Float64Array} spread
 * @property {Int32Array[]} [powers] a polynomial basis
 * @property {Float64Array[]} [peaks] or Gaussian bumps, after the constant
 * @property {"softmax" | "sigmoid" | "identity"} link from activations to outputs
 */

/** φ for each point of a plane. @param {Model} model @returns {Float64Array[]} */
export function basis({ centre, spread, powers, peaks }, xs, ys) {
  const size = powers ? powers.length : peaks.length + 1;
  const phi = new Float64Array(xs.length * size);
  for (let n = 0; n < xs.length; n++) {
    const u = (xs[n] - centre[0]) / spread[0];
    const v = (ys[n] - centre[1]) / spread[1];
    phi[n * size] = 1;
    for (let m = 1; m < size; m++) {
      phi[n * size + m] = powers
        ? u ** powers[m][0] * v ** powers[m][1]
        : Math.exp(-0.5 * ((u - peaks[m - 1][0]) ** 2 + (v - peaks[m - 1][1]) ** 2));
    }
  }
  return rowsOf(phi, xs.length);
}

/** Activations and predictions at fixed points, in buffers that every frame reuses. */
export class Probe {
  /** @param {Model} model @param {ArrayLike<number>[]} rows φ for each point @param {number} classes */
  constructor(model, rows, classes) {
    const size = rows[0]?.length ?? 0;
    this.model = model;
    this.classes = classes;
    this.count = rows.length;
    this.phi = new Float64Array(rows.length * size);
    rows.forEach((row, n) => void this.phi.set(row, n * size));
    this.activations = new Float64Array(rows.length * classes);
    this.winners = new Uint8Array(rows.length);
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
    let total = 1;
    for (let k = 0; k < classes; k++) {
      if (k === winner) continue;
      const behind = activations[n * classes + k] - activations[n * classes + winner];
      if (behind > second) second = behind;
      // Further behind than this, a class changes no pixel.
      if (behind > -7) total += Math.exp(behind);
    }
    return this.model.link === "softmax" ? (1 - Math.exp(second)) / total : Math.min(1, -second);
  }
}
