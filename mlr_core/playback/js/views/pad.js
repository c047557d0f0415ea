// Draw a digit, and the bars follow the pen. Or, after a click on the confusion matrix, that cell's images.

import { Probe, phiOf } from "../model/model.js";
import { toPixels, trace } from "../model/pen.js";
import { channels, element, setText, shape } from "../page/dom.js";

// The pad's side, in its canvas's pixels, and a digit's side, in the model's pixels.
const PAD = 320;
const SIDE = 8;
// How many images are shown of a cell of the confusion matrix, and of those nearest to a drawing.
const MOST_IMAGES = 40;
const NEAREST = 3;
const NEAREST_TITLE = "Nearest training images";

const blank = () => element("canvas", { width: SIDE, height: SIDE });

export class PadView {
  /** @param {HTMLElement} host */
  constructor(host) {
    /** @type {number[][][]} */
    this.strokes = [];
    this.step = 0;
    this.paper = element("canvas", {
      class: "sl-paper",
      width: PAD,
      height: PAD,
      role: "img",
      "aria-label": "Drawing pad",
      onpointerdown: (event) => {
        this.paper.setPointerCapture(event.pointerId);
        this.strokes.push([]);
        this.extend(event);
      },
      onpointermove: (event) => this.paper.hasPointerCapture(event.pointerId) && this.extend(event),
    });
    this.seen = element("canvas", { width: SIDE, height: SIDE, title: "What the model sees" });
    this.verdict = element("b", { class: "sl-verdict", role: "status" });
    const clear = element("button", { type: "button", onclick: () => this.setStrokes([]) }, "Clear");
    this.bars = element("div", { class: "sl-bars" });
    this.neighbours = Array.from({ length: NEAREST }, () => ({ image: blank(), label: element("b") }));
    this.nearest = element(
      "div",
      { class: "sl-nearest" },
      NEAREST_TITLE,
      element("div", {}, ...this.neighbours.map(({ image, label }) => element("span", {}, image, label))),
    );
    const tools = element("div", { class: "sl-pad-tools" }, this.seen, this.verdict, clear);
    this.pad = element(
      "div",
      { class: "sl-pad" },
      element("div", { class: "sl-sheet" }, this.paper, tools),
      element("div", { class: "sl-reading" }, this.bars, this.nearest),
    );
    this.heading = element("span");
    this.images = element("div", { class: "sl-images" });
    const back = element("button", { type: "button", onclick: () => this.showCell(null) }, "Back to drawing");
    this.gallery = element(
      "div",
      { class: "sl-cell", hidden: "" },
      element("div", {}, this.heading, back),
      this.images,
    );
    host.append(this.pad, this.gallery);
  }

  /** @param {any} spec @param {import("./view.js").Stage} stage */
  load(spec, stage) {
    this.spec = spec;
    this.stage = stage;
    this.probes = {};
    this.ink = channels(stage.look.ink);
    this.rows = spec.classes.map((name, k) => {
      const bar = element("i", { style: `background: ${spec.colours[k]}` });
      const value = element("span");
      return { bar, value, node: element("div", {}, element("b", {}, name), element("div", {}, bar), value) };
    });
    this.bars.replaceChildren(...this.rows.map(({ node }) => node));
    this.setStrokes(this.strokes);
  }

  /** @param {ArrayLike<number>[]} images in sixteenths */
  probe(images) {
    const { model, classes } = this.spec;
    const { centre, spread } = model;
    const phi = images.map((image) => [
      1,
      ...Array.from(image, (ink, m) => (ink / 16 - centre[m]) / spread[m]),
    ]);
    return new Probe(model, phiOf(phi), classes.length);
  }

  /** @param {PointerEvent} event */
  extend(event) {
    const box = this.paper.getBoundingClientRect();
    const at = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    this.strokes.at(-1).push(at.map((share) => PAD * Math.max(0, Math.min(1, share))));
    this.setStrokes(this.strokes);
  }

  /** @param {number[][][]} strokes */
  setStrokes(strokes) {
    this.strokes = strokes;
    const context = this.paper.getContext("2d");
    const { ink, font } = this.stage.look;
    context.clearRect(0, 0, PAD, PAD);
    context.strokeStyle = ink;
    context.fillStyle = "#858b96";
    context.font = `32px ${font}`;
    context.textAlign = "center";
    if (strokes.length) trace(context, strokes, PAD / 13);
    else context.fillText("Draw 0 to 9 here", PAD / 2, PAD / 2);
    const pixels = strokes.length ? toPixels(strokes) : new Float64Array(SIDE ** 2);
    this.drawn = strokes.length ? this.probe([pixels]) : null;
    this.show(this.seen, pixels);
    this.nearest.classList.toggle("sl-unsaid", !this.drawn);
    if (this.drawn) this.showNearest(pixels);
    this.paint(this.step);
  }

  /** The nearest images show whether the model has met such a shape, and under which label. @param {Float64Array} pixels */
  showNearest(pixels) {
    const { sixteenths, labels } = this.spec.images.train;
    const distances = sixteenths.map((image) =>
      image.reduce((sum, ink, m) => sum + (ink - pixels[m]) ** 2, 0),
    );
    for (const { image, label } of this.neighbours) {
      const row = distances.indexOf(Math.min(...distances));
      distances[row] = Infinity;
      this.show(image, sixteenths[row]);
      setText(label, this.spec.classes[labels[row]]);
    }
  }

  /** @param {HTMLCanvasElement} canvas @param {ArrayLike<number>} sixteenths */
  show(canvas, sixteenths) {
    const image = new ImageData(SIDE, SIDE);
    for (let n = 0; n < SIDE ** 2; n++) image.data.set([...this.ink, 16 * sixteenths[n]], 4 * n);
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }

  /** @param {number[] | null} cell the true and the predicted class */
  showCell(cell) {
    this.cell = cell;
    this.pad.hidden = Boolean(cell);
    this.gallery.hidden = !cell;
    // On a phone the matrix that was tapped is far below.
    if (cell) this.gallery.scrollIntoView({ block: "nearest" });
    this.paint(this.step);
  }

  /** @param {number} step */
  paint(step) {
    this.step = step;
    const weights = this.stage.frames.at(this.spec.series, step).value;
    if (this.cell) return this.paintCell(weights);
    this.drawn?.evaluate(weights);
    const outputs = this.drawn?.outputs(0);
    setText(this.verdict, outputs ? `reads ${this.spec.classes[this.drawn.winners[0]]}` : "");
    this.rows.forEach(({ bar, value }, k) => {
      const output = outputs?.[k] ?? 0;
      bar.style.transform = `scaleX(${Math.max(0, Math.min(1, output))})`;
      setText(
        value,
        !outputs
          ? ""
          : this.spec.model.link !== "identity"
            ? `${Math.round(100 * output)}%`
            : output.toFixed(2),
      );
    });
  }

  /** @param {Float64Array} weights */
  paintCell(weights) {
    const chosen = this.stage.board.views[this.spec.imagesSetting];
    const part = chosen in this.spec.images ? chosen : "train";
    const { sixteenths, labels } = this.spec.images[part];
    const [truth, said] = this.cell;
    const own = sixteenths.filter((_, n) => labels[n] === truth);
    this.probes[[part, truth]] ??= this.probe(own);
    const probe = this.probes[[part, truth]];
    probe.evaluate(weights);
    const inside = own.filter((_, n) => probe.winners[n] === said);
    const [a, b] = this.cell.map((label) => this.spec.classes[label]);
    const more = inside.length > MOST_IMAGES ? `, the first ${MOST_IMAGES} shown` : "";
    setText(this.heading, `${inside.length} ${part} images of “${a}” are read as “${b}”${more}`);
    const shown = inside.slice(0, MOST_IMAGES);
    this.images.replaceChildren(
      ...shown.map((image, n) => this.show(this.images.children[n] ?? blank(), image)),
    );
  }

  /** For a slide. @param {number} width @param {number} height @returns {SVGElement[]} */
  shapes(width, height) {
    const picture = (canvas, x, y, side) =>
      shape("image", {
        href: canvas.toDataURL(),
        x,
        y,
        width: side,
        height: side,
        style: "image-rendering: pixelated",
      });
    if (this.cell) {
      const side = Math.min(width / 8, (height - 30) / 5);
      const place = (image, n) => picture(image, (n % 8) * side, 30 + Math.floor(n / 8) * side, side - 4);
      return [
        shape("text", { x: 12, y: 20 }, this.heading.textContent),
        ...[...this.images.children].map(place),
      ];
    }
    const side = Math.min(0.8 * height, width / 2);
    const line = height / this.rows.length;
    const outputs = this.drawn?.outputs(0) ?? [];
    const bars = this.rows.flatMap(({ value }, k) => {
      const x = side + 30;
      const y = k * line;
      const length = Math.max(0, outputs[k] ?? 0) * (width - side - 90);
      return [
        shape("text", { x: side + 10, y: y + 0.7 * line }, this.spec.classes[k]),
        shape("rect", {
          x,
          y: y + 0.2 * line,
          width: length,
          height: 0.6 * line,
          fill: this.spec.colours[k],
        }),
        shape("text", { x: x + length + 6, y: y + 0.7 * line }, value.textContent),
      ];
    });
    if (!this.drawn) return bars;
    const small = Math.min(line, side / 5);
    const neighbours = this.neighbours.flatMap(({ image, label }, n) => {
      const x = 12 + (n * side) / NEAREST;
      const y = side + 0.9 * line;
      return [
        picture(image, x, y, small),
        shape("text", { x: x + small + 4, y: y + 0.6 * small }, label.textContent),
      ];
    });
    const title = shape("text", { x: 12, y: side + 0.6 * line }, NEAREST_TITLE);
    return [picture(this.paper, 0, 0, side), ...bars, title, ...neighbours];
  }

  /** @param {number} step */
  draw(step) {
    this.paint(step);
  }

  destroy() {}
}
