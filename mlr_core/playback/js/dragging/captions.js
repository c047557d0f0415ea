// Captions for weights that someone is dragging. At rest, `screens/train/board.py` writes the first two.

/** As `theme.loss_text`. @param {number} loss */
function lossText(loss) {
  return loss >= 0.01 ? loss.toFixed(4) : loss.toPrecision(4);
}

/** @param {{loss: number, penalty: number}} training @param {{loss: number} | undefined} test @param {number} l2 */
export function lossCaption({ loss, penalty }, test, l2) {
  const terms = l2 ? `${lossText(loss - penalty)} + L2 ${lossText(penalty)} = ` : "";
  return `train ${terms}${lossText(loss)}${test ? ` · test\u00a0${lossText(test.loss)}` : ""}`;
}

/** @param {Float64Array} confusion K×K */
export function accuracyCaption(confusion) {
  const diagonal = confusion.filter((_, cell) => cell % (Math.sqrt(confusion.length) + 1) === 0);
  const [right, total] = [diagonal, confusion].map((cells) => cells.reduce((sum, count) => sum + count));
  return `accuracy ${((100 * right) / total).toFixed(1)}% (${right.toLocaleString("en")} of ${total.toLocaleString("en")})`;
}

/** @param {number} loss @param {{best: number, bestName: string}} spec */
export function onLoss(loss, { best, bestName }) {
  return `Loss ${lossText(loss)}. At the ${bestName} it is ${best.toFixed(4)}.`;
}

/** @param {import("../model/objective.js").Objective} objective @param {{summed: number}} result @param {any} spec */
export function onPoint(objective, { summed }, { point, classes, inputName, outputName }) {
  const { probe, rows } = objective;
  const activations = probe.activationsOf(point);
  const outputs = probe.outputs(point);
  const loss = objective.pointLoss(point);
  // Of many classes, the true one and the likeliest others.
  const rank = (k) => (k === rows.labels[point] ? Number.POSITIVE_INFINITY : activations[k]);
  const named = [...classes.keys()]
    .sort((one, other) => rank(other) - rank(one))
    .slice(0, 3)
    .sort((one, other) => one - other);
  const signed = (value) => value.toFixed(2).replace("-", "−");
  const listed = (values) => named.map((k) => `${classes[k]} ${signed(values[k])}`).join(", ");
  const share = (100 * (rows.weights?.[point] ?? 1) * loss) / (summed || 1);
  const errors = objective.errors(point);
  const label = rows.labels[point];
  const features = [...objective.phi[point].subarray(1)];
  const pair = (times) => `(${features.map((value) => signed(times * value)).join(",\u00a0")})`;
  return [
    `Point ${point + 1}, of class ${classes[label]}, has loss ${loss.toFixed(2)}: ${share.toFixed(1)}% of all.`,
    `Activations: ${listed(activations)}.`,
    `${outputName}: ${listed(outputs)}.`,
    `Errors y − t: ${listed(errors)}.`,
    `${classes[label]}'s error × ${inputName}: ${signed(errors[label])}\u00a0×\u00a0${pair(1)}\u00a0=\u00a0${pair(errors[label])}.`,
  ].join("\n");
}
