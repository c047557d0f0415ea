// The loss along a previewed step. At rest, `screens/panels/along_step.py` computes the same frames.

import { dot } from "../model/objective.js";
import { lossText, rateText } from "./captions.js";

/**
 * @param {import("../model/objective.js").Objective} objective
 * @param {import("../model/descent.js").Run & {rate: number}} run
 * @param {{lengths: Float64Array, roundOff: number}} along the rates at which the curves are drawn
 * @returns {Record<string, (step: number) => any>} the frames of each series, by step
 */
export function alongStep(objective, { weights, losses, rate }, { lengths, roundOff }) {
  if (weights.length < 2) return {};
  const profiles = new Map();

  function profileAt(step) {
    const here = weights[step];
    const direction = here.map((weight, index) => (weights[step + 1][index] - weight) / rate);
    const gradient = new Float64Array(here.length);
    const loss = objective.loss(here, gradient);
    const slope = dot(gradient, direction);
    const curvature = objective.curvatureAlong(here, direction);
    const scale = Math.min(slope ** 2 / (2 * curvature) || 0, loss) || 1;
    const parabola = (length) => slope * length + 0.5 * curvature * length ** 2;
    const change = (length) => {
      if (scale < roundOff * loss) return parabola(length);
      return objective.loss(here.map((weight, index) => weight + length * direction[index])) - loss;
    };
    const best = -slope / curvature;
    const onParabola =
      best > 0 && best < Infinity
        ? `parabola: lowest at ${rateText(best)}, back up at ${rateText(2 * best)}`
        : "the parabola has no bottom ahead";
    return {
      "along loss": lengths.map((length) => change(length) / scale),
      "along tangent": lengths.map((length) => (slope * length) / scale),
      "along parabola": lengths.map((length) => parabola(length) / scale),
      "along landing": [rate, change(rate) / scale],
      "along caption": `${lossText(losses[step])} → ${lossText(losses[step + 1])} · ${onParabola}`,
    };
  }

  const frameOf = (name) => (wanted) => {
    // No step leaves the last weights, so the picture stays that of the step before.
    const step = Math.min(wanted, weights.length - 2);
    if (!profiles.has(step)) profiles.set(step, profileAt(step));
    return profiles.get(step)[name];
  };
  const names = ["along loss", "along tangent", "along parabola", "along landing", "along caption"];
  return Object.fromEntries(names.map((name) => [name, frameOf(name)]));
}
