// A heatmap. If its spec names a series, the cells follow the step.

import { areSame, rowsOf } from "../board/payload.js";
import { channels, widthOf } from "../page/dom.js";
import { describedMatrix } from "./spoken.js";
import { View } from "./view.js";

// The width of a digit, as a share of the font size.
const DIGIT = 0.54;
// In pixels, between the numbers of two cells.
const LEAST_GAP = 4;

/** @param {string} text */
function withTwoDecimals(text) {
  const round = (digits) => (Number(digits) < 0.005 ? digits : Number(digits).toFixed(2));
  return text.replace(/\d+\.\d{3,}$/, round);
}

/** Black or white, whichever stands out more, by WCAG's luminance. @param {number[]} colour */
function inkOn(colour) {
  const [red, green, blue] = colour.map((channel) => ((channel / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.183 ? "#000" : "#fff";
}

const SHADES = 512;

/** @param {[number, string][]} scale evenly spaced stops @returns {number[][]} red, green and blue of each shade */
function paletteOf(scale) {
  const stops = scale.map(([, colour]) => channels(colour));
  return Array.from({ length: SHADES + 1 }, (_, shade) => {
    const along = (shade / SHADES) * (stops.length - 1);
    const low = Math.min(Math.floor(along), stops.length - 2);
    return stops[low].map((channel, c) => channel + (along - low) * (stops[low + 1][c] - channel));
  });
}

export class MatrixView extends View {
  /** @param {any} spec @param {import("./view.js").Stage} stage */
  load(spec, stage) {
    super.load(spec, stage);
    this.trace = spec.figure.data[0];
    [this.rows, this.columns] = spec.cells
      ? [spec.cells.length, spec.cells[0].length]
      : [this.trace.y.length, this.trace.x.length];
    this.places = spec.cells?.flatMap((row) => [...row]);
    this.palette = paletteOf(this.trace.colorscale);
    this.cells = new OffscreenCanvas(this.columns, this.rows).getContext("2d");
    this.digits = Math.max(String(this.trace.zmax).length * Boolean(spec.series), 1);
    if (spec.peak !== undefined) this.digits = 6;
    for (const text of this.trace.text?.flat() ?? []) this.digits = Math.max(this.digits, text.length);
  }

  /** Row by row. `spec.cells` picks them from the frame, with −1 for a gap. @param {number} step */
  values(step) {
    const frame = this.stage.frames.at(this.spec.series, step).value;
    return this.places ? Float64Array.from(this.places, (place) => frame[place] ?? Number.NaN) : frame;
  }

  /** @param {number} value */
  text(value) {
    if (this.spec.peak === undefined) return String(value);
    const size = Math.abs(value);
    // Weights have no peak. Among them, so small a number is round-off.
    if (!this.spec.peak && size < 1e-13) return "0.00";
    return size && (size < 0.005 || size >= 100) ? value.toExponential(0) : value.toFixed(2);
  }

  /** Text that would not fit its cell at a readable size is left to hover. */
  get textSize() {
    if (!this.trace.texttemplate) return 0;
    const { size } = this.stage.look;
    const room = Math.min(this.width / this.columns / (this.digits * DIGIT), this.height / this.rows);
    return room < size ? 0 : Math.floor(Math.max(size, Math.min(0.8 * room, size + 4)));
  }

  /** Whether the numbers would touch at their full length. Hover then has the other decimals. */
  get isTight() {
    const { textSize } = this;
    if (!textSize || this.spec.series) return false;
    const font = `${textSize}px ${this.stage.look.font}`;
    return this.trace.text.flat().some((text) => widthOf(text, font) + LEAST_GAP > this.width / this.columns);
  }

  /**
   * With a `peak`, a step's colours are scaled to its own largest cell, so that they stay readable. That
   * cell fades from full colour to 40% as it falls to a thousandth of the peak, so that shrinking shows.
   * @param {ArrayLike<number>} values @returns {{zmin: number, zmax: number}}
   */
  limits(values) {
    if (this.spec.peak === undefined) return { zmin: this.trace.zmin, zmax: this.trace.zmax };
    const largest = values.reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0);
    const strength = Math.max(0.4, Math.min(1, 1 + 0.2 * Math.log10(largest / this.spec.peak)));
    const end = largest ? largest / strength : 1;
    return { zmin: -end, zmax: end };
  }

  /** @param {number} value @param {{zmin: number, zmax: number}} limits @returns {number[]} red, green and blue */
  colour(value, { zmin, zmax }) {
    return this.palette[Math.round(SHADES * Math.max(0, Math.min(1, (value - zmin) / (zmax - zmin) || 0)))];
  }

  /** plotly's own choice of ink is grey on mid-blue. Hover gets the plain text. @param {any} trace */
  inked(trace) {
    const ink = (text, value) => `<span style="color:${inkOn(this.colour(value, trace))}">${text}</span>`;
    const fitted = this.wasTight ? withTwoDecimals : String;
    return {
      textfont: { size: this.drawnTextSize },
      text: trace.text.map((row, r) => row.map((text, c) => ink(fitted(text), trace.z[r][c]))),
      customdata: trace.text,
      hovertemplate: trace.hovertemplate.replace("%{text}", "%{customdata}"),
    };
  }

  /** @param {number} step */
  figure(step) {
    const trace = { ...this.trace };
    if (this.spec.series) {
      const values = this.values(step);
      Object.assign(trace, this.limits(values), { z: rowsOf(values, this.rows) });
      if (this.spec.peak !== undefined && trace.colorbar) {
        trace.colorbar = { ...trace.colorbar, tickvals: [0.9 * trace.zmin, 0, 0.9 * trace.zmax] };
      }
      if (trace.texttemplate) trace.text = trace.z.map((row) => Array.from(row, (value) => this.text(value)));
    }
    this.drawnTextSize = this.textSize;
    this.wasTight = this.isTight;
    if (this.drawnTextSize) Object.assign(trace, this.inked(trace));
    else trace.texttemplate = "";
    return { data: [trace], layout: this.spec.figure.layout };
  }

  /** @param {any[]} traces @param {any} layout */
  described([trace], layout) {
    return describedMatrix(trace, layout);
  }

  /** Longer names must not cost a row its name, or the cells their numbers. */
  roomForNames() {
    const { left, below } = super.roomForNames();
    const { size } = this.stage.look;
    const numbers = this.trace.texttemplate ? this.columns * this.digits * DIGIT * size : 0;
    const besideNumbers = this.host.clientWidth - this.sides - numbers;
    const names = this.spec.figure.layout.yaxis.tickvals?.length ?? 0;
    return {
      // Numbers that cannot fit in any case need no room.
      left: besideNumbers > 0 ? Math.min(left, besideNumbers) : left,
      below: Math.min(below, this.host.clientHeight - 55 - 1.3 * size * names),
    };
  }

  /** The pixels that the axis's title, the margins and any colour bar take from the width. */
  get sides() {
    return this.trace.showscale === false ? 70 : 110;
  }

  /** Keep every nth tick where all would overlap. @param {any} original */
  themed(original) {
    const layout = super.themed(original);
    if (this.places) return layout;
    // Long names on one axis take their room from the other.
    const extra = ({ ticktext }) =>
      DIGIT * this.stage.look.size * Math.max(0, ...ticktext.map((text) => text.length - 2));
    const { xaxis, yaxis } = layout;
    const across = this.host.clientWidth - this.sides - extra(yaxis);
    let down = this.host.clientHeight - 55 - (xaxis.tickvals.length > 4 ? extra(xaxis) : 0);
    const isCrowded = Math.min(across, down) < yaxis.tickvals.length * this.stage.look.size;
    if (isCrowded && extra(xaxis) && original.xaxis.ticktext.join() === original.yaxis.ticktext.join()) {
      // Every name once is more use than half of them twice.
      xaxis.showticklabels = false;
      xaxis.title.text = `${xaxis.title.text.split(" ")[0]}, same order`;
      down = this.host.clientHeight - 30;
    }
    for (const [axis, room] of [
      [xaxis, across],
      [yaxis, down],
    ]) {
      const needed = axis.tickvals.length * this.stage.look.size;
      const kept = (_, index) => index % Math.ceil(needed / Math.max(room, 1)) === 0;
      axis.tickvals = axis.tickvals.filter(kept);
      axis.ticktext = axis.ticktext.filter(kept);
    }
    return layout;
  }

  /** @param {number} step */
  async settle(step) {
    if (this.textSize === this.drawnTextSize && this.isTight === this.wasTight) return;
    await Plotly.react(this.plot, this.figure(step).data, this.plot.layout);
  }

  /** @param {number} step */
  paint(step) {
    if (!this.spec.series) return;
    const { context, rows, columns, xaxis, yaxis } = this;
    const values = this.values(step);
    const scene = [this.drawCount, this.trace, values];
    if (areSame(scene, this.paintedScene)) return;
    this.paintedScene = scene;
    const limits = this.limits(values);
    const image = new ImageData(columns, rows);
    for (let cell = 0; cell < values.length; cell++) {
      if (Number.isNaN(values[cell])) continue;
      const colour = this.colour(values[cell], limits);
      for (let c = 0; c < 3; c++) image.data[4 * cell + c] = colour[c];
      image.data[4 * cell + 3] = 255;
    }
    this.cells.putImageData(image, 0, 0);
    const left = xaxis.l2p(-0.5);
    const top = yaxis.l2p(-0.5);
    context.imageSmoothingEnabled = false;
    context.drawImage(
      this.cells.canvas,
      left,
      top,
      xaxis.l2p(columns - 0.5) - left,
      yaxis.l2p(rows - 0.5) - top,
    );
    if (!this.textSize) return;
    context.font = `${this.textSize}px ${this.stage.look.font}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    values.forEach((value, cell) => {
      context.fillStyle = inkOn(this.colour(value, limits));
      context.fillText(this.text(value), xaxis.l2p(cell % columns), yaxis.l2p(Math.floor(cell / columns)));
    });
  }
}
