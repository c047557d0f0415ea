// The start of all runs, on the loss landscape. It moves within the plane, and keeps its distance from it.

import { cover, Handle, inside, sheet } from "./handle.js";

// The digits of each weight. A link holds them all.
const DIGITS = 8;

/** @param {Float64Array} weights M×K @param {number} classes @returns {number[][]} as Python takes them */
export function inRows(weights, classes) {
  return Array.from({ length: weights.length / classes }, (_, m) => [
    ...weights.subarray(m * classes, (m + 1) * classes),
  ]);
}

export class Start {
  /** @param {import("../views/lines.js").LinesView} view */
  constructor(view) {
    this.view = view;
    this.handle = new Handle({ "aria-label": "Start", "data-start": "" }, (to) => this.moveTo(to));
    this.sheet = sheet("sl-start");
    this.sheet.append(this.handle.node);
    view.host.append(this.sheet);
  }

  load() {}

  /** @returns {Float64Array} */
  get weights() {
    const { preview } = this.view.stage.board;
    return preview.changes.get("start 0")?.value ?? preview.spec.start;
  }

  /** @param {number[]} to pixels @returns {import("./handle.js").Move} */
  moveTo(to) {
    const { view } = this;
    const { board } = view.stage;
    const { start, classes } = board.preview.spec;
    const [x, y] = inside(to, view);
    const [fromX, fromY] = view.projected(start);
    const across = view.xaxis.p2c(x) - fromX;
    const up = view.yaxis.p2c(y) - fromY;
    const [first, second] = view.plane.directions;
    const moved = (weight, index) => weight + across * first[index] + up * second[index];
    const weights = start.map((weight, index) => Number(moved(weight, index).toPrecision(DIGITS)));
    return {
      change: { name: "start", value: weights },
      tell: () => board.send("weights", inRows(weights, classes)),
    };
  }

  paint() {
    const { view } = this;
    const [x, y] = view.projected(this.weights);
    cover(this.sheet, view);
    const at = inside([view.xaxis.c2p(x), view.yaxis.c2p(y)], view);
    this.handle.place(at, `${x.toPrecision(3)} across, ${y.toPrecision(3)} up`);
  }

  remove() {
    this.handle.release();
    this.sheet.remove();
  }
}
