// The three losses of `model/losses.py`, for all rows at once.

// exp(x) is looked up at a multiple of 1/STEPS, down to −RANGE. Anything lower is lost in a sum with 1.
const STEPS = 256;
const RANGE = 50;
const TABLE = Float64Array.from({ length: RANGE * STEPS }, (_, index) => Math.exp(-index / STEPS));

// A product of this many sums, each at most the number of classes, cannot overflow.
const FACTORS_IN_A_PRODUCT = 128;

/**
 * Σ s_n ln x_n. Without weights, one logarithm serves for the product of many.
 * @param {Float64Array} values @param {Float64Array | null} rowWeights
 */
function sumOfLogarithms(values, rowWeights) {
  let sum = 0;
  if (rowWeights) {
    for (let n = 0; n < values.length; n++) sum += rowWeights[n] * Math.log(values[n]);
    return sum;
  }
  for (let first = 0; first < values.length; first += FACTORS_IN_A_PRODUCT) {
    const end = Math.min(first + FACTORS_IN_A_PRODUCT, values.length);
    let product = 1;
    for (let n = first; n < end; n++) product *= values[n];
    sum += Math.log(product);
  }
  return sum;
}

/**
 * @typedef {object} Buffers
 * @property {Float64Array[]} valuesT an array for each class: the activations, and afterwards the outputs
 * @property {Float64Array} largest room for a number for each row
 * @property {Float64Array} totals and for another
 * @typedef {{labels: ArrayLike<number>, weights: Float64Array | null}} Targets
 */

/**
 * By the model's link. Each returns the summed loss, and leaves the outputs y in place of the activations.
 * @type {Record<string, (buffers: Buffers, targets: Targets) => number>}
 */
export const LOSSES = {
  softmax({ valuesT, largest, totals }, { labels, weights }) {
    const count = labels.length;
    // Each row's largest activation is subtracted, so that no exponential overflows.
    largest.set(valuesT[0]);
    for (let k = 1; k < valuesT.length; k++) keepLarger(largest, valuesT[k]);
    let shortfall = 0;
    for (let n = 0; n < count; n++)
      shortfall += (weights ? weights[n] : 1) * (largest[n] - valuesT[labels[n]][n]);
    totals.fill(0);
    for (const values of valuesT) exponentiate(values, largest, totals);
    const loss = shortfall + sumOfLogarithms(totals, weights);
    for (let n = 0; n < count; n++) totals[n] = 1 / totals[n];
    for (const values of valuesT) multiply(values, totals);
    return loss;
  },

  sigmoid({ valuesT, totals }, { labels, weights }) {
    let loss = 0;
    for (const [k, values] of valuesT.entries()) {
      for (let n = 0; n < labels.length; n++) {
        // ln(1 + exp(a)) is max(a, 0) + ln(1 + exp(−|a|)), which cannot overflow.
        const against = labels[n] === k ? -values[n] : values[n];
        const small = Math.exp(-Math.abs(against));
        loss += (weights ? weights[n] : 1) * Math.max(against, 0);
        totals[n] = 1 + small;
        values[n] = (values[n] < 0 ? small : 1) / totals[n];
      }
      loss += sumOfLogarithms(totals, weights);
    }
    return loss;
  },

  identity({ valuesT }, { labels, weights }) {
    let loss = 0;
    for (const [k, values] of valuesT.entries()) {
      for (let n = 0; n < labels.length; n++)
        loss += 0.5 * (weights ? weights[n] : 1) * (values[n] - Number(labels[n] === k)) ** 2;
    }
    return loss;
  },
};

/** @param {Float64Array} largest @param {Float64Array} values */
function keepLarger(largest, values) {
  const count = values.length;
  // This is the larger of the two, without a branch that the processor would often guess wrongly.
  for (let n = 0; n < count; n++)
    largest[n] = 0.5 * (largest[n] + values[n] + Math.abs(largest[n] - values[n]));
}

/**
 * Replaces each value by exp(value − largest), to 12 digits, and adds that to its total. A preview takes a
 * million exponentials in a frame, and `Math.exp` would take half of its time.
 * @param {Float64Array} values @param {Float64Array} largest @param {Float64Array} totals
 */
function exponentiate(values, largest, totals) {
  const table = TABLE;
  const count = values.length;
  for (let n = 0; n < count; n++) {
    // A distance of NaN is not clamped, so the loss becomes NaN too.
    let distance = Math.abs(largest[n] - values[n]);
    if (distance > RANGE - 1) distance = RANGE - 1;
    const nearest = Math.floor(distance * STEPS + 0.5);
    const rest = nearest / STEPS - distance;
    // These are the first terms of Taylor's series. The rest is at most 1/512.
    const exponential = table[nearest | 0] * (1 + rest + rest * rest * (1 / 2 + rest * (1 / 6)));
    values[n] = exponential;
    totals[n] += exponential;
  }
}

/** @param {Float64Array} values @param {Float64Array} factors */
export function multiply(values, factors) {
  const count = values.length;
  for (let n = 0; n < count; n++) values[n] *= factors[n];
}
