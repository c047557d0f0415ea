// Words for a preview and for the arrows. At rest, `screens/train/board.py` writes the panels' captions.

// A loss that has grown by less than this share has not risen: that is round-off.
const ROUND_OFF = 1e-12;
// Of many classes, a point's numbers are listed for this many.
const LISTED_CLASSES = 3;

/** As `theme.loss_text`. @param {number} loss */
export function lossText(loss) {
  return loss >= 0.01 && loss < 1e9 ? loss.toFixed(4) : loss.toPrecision(4);
}

/** To three digits. @param {number} rate */
export function rateText(rate) {
  return String(Number(rate.toPrecision(3)));
}

/** @param {number} loss @param {number | null} penalty its part of the loss @param {number} [testLoss] */
export function lossCaption(loss, penalty, testLoss) {
  const terms = penalty === null ? "" : `${lossText(loss - penalty)} + L2 ${lossText(penalty)} = `;
  const test = testLoss === undefined ? "" : ` · test\u00a0${lossText(testLoss)}`;
  return `train ${terms}${lossText(loss)}${test}`;
}

/** @param {Float64Array} confusion K×K */
export function accuracyCaption(confusion) {
  const classes = Math.sqrt(confusion.length);
  const sum = (cells) => cells.reduce((total, count) => total + count);
  const right = sum(confusion.filter((_, cell) => cell % (classes + 1) === 0));
  const total = sum(confusion);
  const counts = `${right.toLocaleString("en")} of ${total.toLocaleString("en")}`;
  const percent = 100 * (right / total);
  // Python rounds an exact half to the even digit, so 81.25 is 81.2 there.
  const rounded = percent % 1 === 0.25 ? percent - 0.05 : percent;
  return `accuracy ${rounded.toFixed(1)}% (${counts})`;
}

/** In place of the verdict, which needs the core. @param {import("../model/descent.js").Run & {rate: number}} run */
export function onRun({ losses, rate, hasOverflowed }) {
  const steps = losses.length - 1;
  const when = `after ${steps.toLocaleString("en")} ${steps === 1 ? "step" : "steps"}`;
  if (hasOverflowed) return `At rate ${rate} the loss overflows ${when}. The run has diverged.`;
  const rises = losses.filter((loss, step) => loss > losses[step - 1] * (1 + ROUND_OFF)).length;
  const course = rises ? `It rose on ${rises.toLocaleString("en")} of them.` : "It never rose.";
  return `At rate ${rate} the loss is ${lossText(losses.at(-1))} ${when}. ${course}`;
}

/** @param {number} loss @param {{best: number, bestName: string}} spec */
export function onLoss(loss, { best, bestName }) {
  return `Loss ${lossText(loss)}. ${bestName} is ${best.toFixed(4)}.`;
}

/** @param {number} value */
function signed(value) {
  return value.toFixed(2).replace("-", "−");
}

/**
 * @param {import("../model/objective.js").Objective} objective @param {Float64Array} weights
 * @param {any} spec an `Arrows` from `spec.py`
 * @param {(panel: string) => boolean} hides a lesson that hides a panel also hides the numbers of its kind
 */
export function onPoint(objective, weights, { point, classes, inputName, outputName }, hides) {
  const { rows } = objective;
  const { activations, outputs, errors, loss } = objective.point(weights, point);
  const label = rows.labels[point];
  // The true class is always listed, and then the likeliest others.
  const rank = (k) => (k === label ? Infinity : activations[k]);
  const likeliestFirst = [...classes.keys()].sort((one, other) => rank(other) - rank(one));
  const named = likeliestFirst.slice(0, LISTED_CLASSES).sort((one, other) => one - other);
  const listed = (values) => named.map((k) => `${classes[k]} ${signed(values[k])}`).join(", ");
  const summedLoss = (objective.loss(weights) - objective.penalty(weights)) / rows.scale;
  const share = (100 * (rows.weights?.[point] ?? 1) * loss) / (summedLoss || 1);
  const features = [...objective.phiOf(point).subarray(1)];
  const pair = (times) => `(${features.map((value) => signed(times * value)).join(",\u00a0")})`;
  const product = [signed(errors[label]), "×", pair(1), "=", pair(errors[label])].join("\u00a0");
  const itsLoss = hides("loss") ? "" : `, has loss ${loss.toFixed(2)}: ${share.toFixed(1)}% of all`;
  const lines = [
    `Point ${point + 1}, of class ${classes[label]}${itsLoss}.`,
    !hides("activations") && `Activations: ${listed(activations)}.`,
    !hides("probabilities") && `${outputName}: ${listed(outputs)}.`,
    !hides("slopes") && `Errors y − t: ${listed(errors)}.`,
    !hides("slopes") && `${classes[label]}'s error × ${inputName}: ${product}.`,
  ];
  return lines.filter(Boolean).join("\n");
}
