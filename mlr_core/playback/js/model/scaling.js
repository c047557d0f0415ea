// Moving a training row changes the features' means and spreads. So the scaling and a random start change too.

/** @param {ArrayLike<number>} values @returns {{centre: number, spread: number}} mean and standard deviation */
function standardScale(values) {
  const centre = values.reduce((sum, value) => sum + value, 0) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / values.length;
  return { centre, spread: Math.sqrt(variance) || 1 };
}

/**
 * As `fit_feature_map` in `model/basis.py`.
 * @param {import("./model.js").Model} model @param {Float64Array[]} columns @param {boolean} isStandardised
 * @returns {import("./model.js").Model}
 */
export function refitted(model, columns, isStandardised) {
  if (!model.peaks && !isStandardised) return model;
  // Gaussian bumps lie on a grid, from the least value of a feature to the largest.
  const gridScale = (values) => {
    const [lastPeak] = model.peaks.at(-1);
    const least = Math.min(...values);
    return { centre: least, spread: (Math.max(...values) - least) / lastPeak || 1 };
  };
  const scales = columns.map(model.peaks ? gridScale : standardScale);
  return { ...model, centre: scales.map(({ centre }) => centre), spread: scales.map(({ spread }) => spread) };
}

/**
 * `Problem.random_weights` divides each random weight by the spread of its basis function.
 * This gives the weights that the same random numbers make with the new spreads.
 * @param {Float64Array} start
 * @param {import("./objective.js").Objective} before @param {import("./objective.js").Objective} after
 */
export function resizedStart(start, before, after) {
  const { classes, size } = before;
  const scaleOf = ({ phi }, m) => standardScale(phi.values.filter((_, index) => index % size === m));
  const resized = start.slice();
  for (let m = 1; m < size; m++) {
    const old = scaleOf(before, m);
    const now = scaleOf(after, m);
    for (let k = 0; k < classes; k++) {
      const index = m * classes + k;
      resized[index] = (start[index] * old.spread) / now.spread;
      resized[k] += old.centre * start[index] - now.centre * resized[index];
    }
  }
  return resized;
}
