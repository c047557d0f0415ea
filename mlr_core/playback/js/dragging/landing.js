// The point where a step lands, on a plot whose axis is the learning rate. Dragging it sets the rate.

import { afterDrag } from "./drags.js";
import { cover, Handle, inside, sheet } from "./handle.js";

// In pixels. A rate of zero is no rate.
const LEAST_DISTANCE = 1;

export class Landing {
  /** @param {import("../views/lines.js").LinesView} view */
  constructor(view) {
    this.view = view;
    this.handle = new Handle({ "aria-label": "Where the step lands", "data-landing": "" }, (to) =>
      this.moveTo(to),
    );
    this.sheet = sheet("sl-landing");
    this.sheet.append(this.handle.node);
    view.host.append(this.sheet);
  }

  /** @param {{series: string}} spec the series of the landing point */
  load(spec) {
    this.spec = spec;
  }

  /** @param {number[]} to pixels @returns {import("./handle.js").Move} */
  moveTo(to) {
    const { view } = this;
    const [x] = inside(to, view, LEAST_DISTANCE);
    const rate = Number(view.xaxis.p2c(x).toPrecision(3));
    // Where the core draws the picture, the handle is ahead of it.
    this.heldRate = rate;
    afterDrag(() => {
      this.heldRate = null;
    });
    this.paint(view.stage.board.transport.step);
    return { change: { name: "rate", value: rate }, tell: () => view.stage.board.send("rate", rate) };
  }

  /** @param {number} step */
  paint(step) {
    const { view } = this;
    const [ownRate, height] = view.stage.frames.at(this.spec.series, step).value;
    const rate = this.heldRate ?? ownRate;
    cover(this.sheet, view);
    this.sheet.hidden = view.hidesOutcome;
    const { x, y, tag } = view.spotFor([rate, height]);
    this.handle.node.classList.toggle("sl-off-scale", tag !== "");
    this.handle.place([view.xaxis.c2p(x), view.yaxis.c2p(y)], `learning rate ${rate}`);
  }

  remove() {
    this.handle.release();
    this.sheet.remove();
  }
}
