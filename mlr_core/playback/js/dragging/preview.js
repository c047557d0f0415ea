// What a board shows while something is held: a rate, its decay, a momentum, the penalty, the start or a point.
//
// The axes hold still, and the canvases paint. Plain gradient descent is run here, in every frame. Any other
// run comes from the core during the drag. On release, the core's board replaces the preview.

import { descend } from "../model/descent.js";
import { Objective } from "../model/objective.js";
import { refitted, resizedStart } from "../model/scaling.js";
import { alongStep } from "./along-step.js";
import { accuracyCaption, lossCaption, lossText, onRun } from "./captions.js";
import { afterDrag, previews } from "./drags.js";

/**
 * @typedef {object} Problem the rows, the model and the start, with the changes that are held
 * @property {import("../model/model.js").Model} model
 * @property {Record<string, Objective>} objectives for "Train", and for "Test" if there are test rows
 * @property {Float64Array} start
 */

/** @param {any} spec a `Preview` from `spec.py` @param {import("./drags.js").Change[]} changes @returns {Problem} */
export function problemFor(spec, changes) {
  const parts = structuredClone(spec.parts);
  let { model, start } = spec;
  let hasMovedTrainingRow = false;
  for (const { name, value } of changes) {
    if (name === "l2") parts.Train.l2 = value;
    if (name === "start") start = value;
    if (name !== "point") continue;
    for (const [d, column] of parts[value.part].columns.entries()) column[value.row] = value.to[d];
    hasMovedTrainingRow ||= value.part === "Train";
  }
  if (hasMovedTrainingRow) model = refitted(model, parts.Train.columns, spec.isStandardised);
  const objectives = {};
  for (const [part, rows] of Object.entries(parts))
    objectives[part] = new Objective(model, rows, spec.classes);
  if (hasMovedTrainingRow && spec.isRandomStart && start === spec.start)
    start = resizedStart(start, new Objective(spec.model, spec.parts.Train, spec.classes), objectives.Train);
  return { model, objectives, start };
}

/** @param {import("./drags.js").Change} change @returns {boolean} whether it leaves all but one run alone */
function isOfOneRun({ name }) {
  return name === "rate" || name === "momentum" || name === "decay";
}

export class Preview {
  /** @param {import("../board/board.js").Board} board */
  constructor(board) {
    this.board = board;
    /** The latest change of each kind, until Python has caught up. @type {Map<string, import("./drags.js").Change>} */
    this.changes = new Map();
    this.end = this.end.bind(this);
    previews.add(this);
  }

  get isActive() {
    return this.changes.size > 0;
  }

  /** The board has new content. During a drag, the changes still apply to the board that it began on. */
  load() {
    if (this.isActive) return this.publish();
    this.spec = this.board.spec.preview;
    this.problemNow = null;
    this.results = [];
  }

  /** @returns {Problem} */
  get problem() {
    this.problemNow ??= problemFor(this.spec, [...this.changes.values()]);
    return this.problemNow;
  }

  /** @param {import("./drags.js").Change} change */
  accepts({ name }) {
    return this.board.root.isConnected && Boolean(this.spec?.accepts.includes(name));
  }

  /** Whether the change reaches a run that only the core can compute. @param {import("./drags.js").Change} change */
  needsCore(change) {
    const reached = isOfOneRun(change) ? [this.spec.runs[change.run ?? 0]] : this.spec.runs;
    return reached.some((run) => !run?.descent);
  }

  /** @param {import("./drags.js").Change} change */
  show(change) {
    if (!this.isActive) this.board.beginPreview(change);
    afterDrag(this.end);
    const subject = change.name === "point" ? `${change.value.part} ${change.value.row}` : (change.run ?? 0);
    this.changes.set(`${change.name} ${subject}`, change);
    if (isOfOneRun(change)) {
      this.results[change.run ?? 0] = null;
    } else {
      // A new start leaves the objectives as they are, and on many rows they take long to make.
      this.problemNow = change.name === "start" ? { ...this.problem, start: change.value } : null;
      this.results = [];
    }
    const isComputedHere =
      this.spec.parts && (change.name === "start" || this.spec.runs.some((run) => run.descent));
    if (!isComputedHere && change.name !== "point") return;
    // A pointer can report several times in one frame.
    this.frameRequest ??= requestAnimationFrame(() => {
      this.publish();
      this.board.paint();
    });
  }

  /** Gives the board the frames of every run that can be computed here. */
  publish() {
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = null;
    const { spec, board } = this;
    const preview = { frames: {}, curves: {}, paths: {} };
    // Without a descent, only the first step is known here. It is all that a dragged arrow needs at once.
    const hasNewStart = this.changes.has("start 0");
    for (const [index, run] of spec.runs.entries()) {
      if (!run.descent && !(hasNewStart && spec.parts && spec.runs.length === 1)) continue;
      this.results[index] ??= this.compute(index);
      this.addFrames(preview, run.series, this.results[index]);
      if (run.descent) this.addCurves(preview, run.series, this.results[index]);
      preview.model = this.problem.model;
    }
    if (spec.runs.length === 1 && spec.runs[0].descent) {
      const [result] = this.results;
      preview.last = result.losses.length - 1;
      // At step 0 the regions are the same at every rate, so the message says how to see a difference.
      const isAtStart = board.spec.timeline && board.transport.step === 0 && !hasNewStart;
      preview.message = onRun(result) + (isAtStart ? " Press Play to watch it." : "");
      if (spec.along)
        Object.assign(preview.frames, alongStep(this.problem.objectives.Train, result, spec.along));
    }
    board.showPreview(preview);
  }

  /** @param {number} index of a run */
  compute(index) {
    const { objectives, start } = this.problem;
    const descent = { rate: 0, momentum: 0, steps: 0, ...this.spec.runs[index].descent };
    for (const name of ["rate", "momentum"])
      descent[name] = this.changes.get(`${name} ${index}`)?.value ?? descent[name];
    const run = descend(objectives.Train, start, descent, this.spec.stopping);
    const testLosses = objectives.Test && run.weights.map((weights) => objectives.Test.loss(weights));
    return { ...run, ...descent, testLosses };
  }

  /** The names are those of the series that `screens/train/board.py` and the race send. */
  addFrames({ frames }, series, { weights, losses, testLosses }) {
    const { objectives } = this.problem;
    const withinRun = (frameAt) => (step) => frameAt(Math.min(step, losses.length - 1));
    frames[series] = withinRun((step) => weights[step]);
    frames[`${series} loss`] = withinRun((step) => `loss ${lossText(losses[step])}`);
    frames.losses = withinRun((step) => {
      const penalty = objectives.Train.rows.l2 ? objectives.Train.penalty(weights[step]) : null;
      return lossCaption(losses[step], penalty, testLosses?.[step]);
    });
    for (const [part, objective] of Object.entries(objectives)) {
      frames[part] = withinRun((step) => objective.confusion(weights[step]));
      frames[`${part} accuracy`] = (step) => accuracyCaption(frames[part](step));
    }
  }

  addCurves({ curves, paths }, series, { weights, losses, testLosses }) {
    const { least, stopping } = this.spec;
    paths[series] = weights;
    curves[`${series} Train`] = losses;
    curves[`${series} Test`] = testLosses;
    // As `distance_to_optimum` in the core, it stays above round-off, for a log axis.
    curves[`${series} distance`] = losses.map((loss) => Math.max(loss - least, 1e-15 * stopping.unit));
  }

  end() {
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = null;
    this.changes.clear();
    this.load();
    this.board.endPreview();
  }

  destroy() {
    previews.delete(this);
  }
}
