// Gradient descent with momentum, for the preview. It stops as `training/solvers/loop.py` does.

import { dot } from "./objective.js";

/**
 * @typedef {{rate: number, momentum: number, steps: number}} Descent
 * @typedef {object} Stopping
 * @property {number} tolerance of the mean loss's gradient
 * @property {number} unit the loss that stands for a mean loss of 1
 * @property {Float64Array[]} whitening rows that turn a gradient into one that is free of the features' units
 * @property {number} blowUp a run has blown up once its loss is this many times the first
 * @typedef {{weights: Float64Array[], losses: number[], hasOverflowed: boolean}} Run
 */

/**
 * Whether the gradient is small, and so is what another step like the last could gain.
 * @param {Float64Array} gradient @param {Float64Array} lastChange @param {number} loss
 * @param {import("./objective.js").Objective} objective @param {Stopping} stopping
 */
function isFlat(gradient, lastChange, loss, { classes, rows }, { tolerance, unit, whitening }) {
  const negligible = Math.min(tolerance * unit, rows.l2 ? Math.sqrt(tolerance) * loss : Infinity);
  if (Math.abs(dot(gradient, lastChange)) > negligible) return false;
  for (const row of whitening) {
    for (let k = 0; k < classes; k++) {
      const slope = row.reduce((sum, factor, m) => sum + factor * gradient[m * classes + k], 0);
      if (Math.abs(slope) > tolerance * unit) return false;
    }
  }
  return true;
}

/**
 * @param {import("./objective.js").Objective} objective @param {Float64Array} start
 * @param {Descent} descent @param {Stopping} stopping
 * @returns {Run}
 */
export function descend(objective, start, { rate, momentum, steps }, stopping) {
  const gradient = new Float64Array(start.length);
  const change = new Float64Array(start.length);
  // One array for all steps is much quicker to make than one for each.
  const allWeights = new Float64Array(steps * start.length);
  let weights = start;
  let loss = objective.loss(weights, gradient);
  const run = { weights: [weights], losses: [loss], hasOverflowed: false };
  const ceiling = stopping.blowUp * Math.max(loss, stopping.unit);
  while (run.losses.length <= steps && !isFlat(gradient, change, loss, objective, stopping)) {
    const stepsTaken = run.losses.length - 1;
    const offset = stepsTaken * start.length;
    const next = allWeights.subarray(offset, offset + start.length);
    for (let index = 0; index < next.length; index++) {
      next[index] = weights[index] - rate * gradient[index] + momentum * change[index];
      change[index] = next[index] - weights[index];
    }
    weights = next;
    loss = objective.loss(weights, gradient);
    if (Number.isFinite(loss)) {
      run.weights.push(weights);
      run.losses.push(loss);
    }
    // A loss that is not a number fails this comparison too.
    if (!(loss <= ceiling)) return { ...run, hasOverflowed: true };
  }
  return run;
}
