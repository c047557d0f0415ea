// Curves with parts that follow the step: a cursor, a dot, a growing trail, or one curve out of many.

import { areSame } from "../board/payload.js";
import { dot } from "../model/objective.js";
import { channels } from "../page/dom.js";
import { cut, deepened, layoutFor } from "./so-far.js";
import { View } from "./view.js";

/**
 * @typedef {object} Mover
 * @property {"cursor" | "dot" | "trail" | "choice" | "spot"} kind
 * @property {number} [trace] the figure's trace to take x and y from, so that they are sent once
 * @property {Float64Array} x
 * @property {Float64Array} y
 * @property {string} [series] the frames of a choice's curve, of a spot's place, or of a trail's weights
 * @property {string} [tag] a character to print on the dot
 * @property {string} colour
 * @property {string} [name]
 * @property {number} [width] of a trail
 * @property {number[]} [dashes] the lengths of its dashes and gaps, in pixels
 * @typedef {{x: ArrayLike<number>, y: ArrayLike<number>, colour: string, width: number, dashes?: number[], name?: string, tag?: string}} Stroke
 *   a line of that width, or a dot if the width is 0
 */

// A spot beyond the plot is drawn about this many pixels inside its rim.
const RIM = 20;
// The part of a path that is still to come lets the other paths show through.
const AHEAD_OPACITY = 0.6;

export class LinesView extends View {
  /** @param {HTMLElement} host */
  constructor(host) {
    super(host);
    this.plot.classList.add("sl-curves");
    // plotly covers the page during a press, so the release is only heard on the document.
    const pressed = (down) => {
      if (down.button === 0 && down.target.closest(".draglayer")) {
        document.addEventListener("pointerup", (up) => this.clicked(down, up), { once: true });
      }
    };
    host.addEventListener("pointerdown", pressed, { signal: this.alive.signal });
  }

  /** @param {any} spec @param {import("./view.js").Stage} stage */
  load(spec, stage) {
    // The picture of a plane stays true after a drag. A new one, fitted to the new paths, would jump.
    const isSamePlane = spec.plane && areSame(spec.plane, this.spec?.plane);
    if (isSamePlane && stage.board.preview.isActive) spec.figure = this.spec.figure;
    super.load(spec, stage);
  }

  /** @returns {any[]} the figure's traces, with a preview's curves in place of their own */
  get traces() {
    const { figure, previewCurves = [] } = this.spec;
    return figure.data.map((trace, index) => {
      const y = this.stage.frames.preview?.curves[previewCurves[index]];
      if (!y) return trace;
      // The axis may count work or passes. For gradient descent, every step adds the same to it.
      const stride = trace.x[1] ?? 1;
      return { ...trace, x: Float64Array.from(y, (_, step) => step * stride), y: Float64Array.from(y) };
    });
  }

  /** @returns {Mover[]} each with its points */
  get movers() {
    const { traces } = this;
    const shown = (this.spec.movers ?? []).filter((mover) => !(mover.isOutcome && this.hidesOutcome));
    return shown.map((mover) => {
      const { x, y } = traces[mover.trace] ?? this.previewedPath(mover) ?? mover;
      return { ...mover, x, y };
    });
  }

  get hidesOutcome() {
    return this.stage.board.hides("future") && this.spec.movers?.some((mover) => mover.isOutcome);
  }

  get cursor() {
    return this.spec.movers?.some((mover) => mover.kind === "cursor")
      ? this.movers.find((mover) => mover.kind === "cursor")
      : undefined;
  }

  /** During a drag, a path is projected here, because a new board may have another plane. @param {Mover} mover */
  previewedPath({ kind, series }) {
    const { preview, bySeries } = this.stage.frames;
    if (!preview || kind !== "trail" || !series) return undefined;
    const weights = preview.paths[series] ?? bySeries[series].values;
    const points = weights.map((each) => this.projected(each));
    return { x: Float64Array.from(points, ([x]) => x), y: Float64Array.from(points, ([, y]) => y) };
  }

  /** @param {Float64Array} weights @returns {number[]} their place on the plane that is drawn */
  projected(weights) {
    const offset = weights.map((weight, index) => weight - this.plane.origin[index]);
    return this.plane.directions.map((direction) => dot(direction, offset));
  }

  async settle() {
    this.plane = this.spec.plane;
  }

  /** The canvas can paint a new run's curves itself, if they are plain lines on the same axes. */
  stillPart() {
    const { data, layout } = this.spec.figure;
    const isPlain = this.cursor && data.every(({ mode, fill }) => mode === "lines" && !fill);
    const names = data.map(({ name, line }) => [name, line]);
    return isPlain && !this.stage.board.hides("future") && [layout, names, this.stage.look];
  }

  /** With the future hidden, the curves that a cursor runs along grow with it. @param {number} step */
  curvesSoFar(step) {
    if (!this.cursor || !this.stage.board.hides("future")) return null;
    const edge = this.cursor.x[Math.min(step, this.cursor.x.length - 1)];
    return this.traces.map((trace, n) => ({ ...cut(trace, edge), uid: `movingpast${n}` }));
  }

  /** The figure without its movers. @param {number} step */
  still(step) {
    const { data, layout } = this.spec.figure;
    if (!this.stage.board.hides("future") || this.hidesOutcome) return { data, layout };
    const isAhead = (_, n) => this.movers.some(({ kind, trace }) => kind === "trail" && trace === n);
    if (!this.cursor)
      return { data: data.filter((trace, n) => !isAhead(trace, n)), layout: deepened(layout) };
    const seen = this.curvesSoFar(Math.max(step, this.stage.board.staging.step));
    return { data: this.curvesSoFar(step), layout: layoutFor(layout, seen) };
  }

  /** @param {PointerEvent} down @param {PointerEvent} up */
  clicked(down, up) {
    const { cursor } = this;
    const at = this.pointerAt(down);
    if (!cursor || !at || Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > 4) return;
    const distances = Array.from(cursor.x, (x) => Math.abs(this.xaxis.d2p(x) - at[0]));
    this.stage.board.transport.seek(distances.indexOf(Math.min(...distances)));
  }

  /** @param {string | undefined} tag */
  radius(tag) {
    return tag ? 0.7 * this.stage.look.size : 5;
  }

  /**
   * Where a spot is drawn. One beyond the plot stays at its rim, with an arrow that points to its true place.
   * @param {number[]} place on the axes @returns {{x: number, y: number, tag: string}}
   */
  spotFor([x, y]) {
    const [left, right] = this.spec.figure.layout.xaxis.range;
    const [bottom, top] = this.spec.figure.layout.yaxis.range;
    const across = (RIM * (right - left)) / this.hostSize.width;
    const up = (RIM * (top - bottom)) / this.hostSize.height;
    const isRight = x > right;
    const spot = { x: isRight ? right - across : x, y, tag: isRight ? "→" : "" };
    if (y > top) return { ...spot, y: top - up, tag: isRight ? "↗" : "↑" };
    if (y < bottom) return { ...spot, y: bottom + up, tag: isRight ? "↘" : "↓" };
    return spot;
  }

  /** @param {number} step @param {{range?: number[], type?: string}} yaxis @returns {Stroke[]} */
  strokes(step, { range = [-Infinity, Infinity], type }) {
    const [bottom, top] = type === "log" ? range.map((end) => 10 ** end) : range;
    // A dot beyond the axis is shown at its end.
    const dotAt = (x, y) => ({ x: [x], y: [Math.max(bottom, Math.min(y, top))], width: 0 });
    const { movers } = this;
    const now = movers.flatMap(({ kind, x, y, series, colour, name, tag, width = 2, dashes }) => {
      if (kind === "choice")
        return [{ x, y: this.stage.frames.at(series, step).value, colour, width, dashes, name }];
      if (kind === "spot") {
        const spot = this.spotFor(this.stage.frames.at(series, step).value);
        return [{ ...dotAt(spot.x, spot.y), tag: spot.tag, colour, name }];
      }
      const at = Math.min(step, x.length - 1);
      if (kind === "cursor") return [{ x: [x[at], x[at]], y: [bottom, top], colour, width: 1.5 }];
      if (kind === "dot") return [{ ...dotAt(x[at], y[at]), colour, tag }];
      const trail = { x: x.subarray(0, at + 1), y: y.subarray(0, at + 1), colour, width, dashes, name };
      return [trail, { x: [x[at]], y: [y[at]], colour, width: 0, tag }];
    });
    return [...this.pathsAhead(movers), ...now];
  }

  /**
   * Each run's whole path, faintly. The first run's is on top, because a bouncing run's would cover it.
   * @param {Mover[]} movers @returns {Stroke[]}
   */
  pathsAhead(movers) {
    if (this.stage.board.hides("future")) return [];
    const faint = (colour) => `rgba(${channels(colour)}, ${AHEAD_OPACITY})`;
    const paths = movers.filter((mover) => mover.showsAhead).toReversed();
    return paths.map(({ x, y, colour, width }) => ({ x, y, colour: faint(colour), width: width / 2 }));
  }

  /** @param {number} step */
  figure(step) {
    const { data, layout } = this.still(step);
    // The styles hide traces whose uid begins with "moving". plotly would reuse such a uid for a trace with none.
    const named = data.map((trace, n) => ({ uid: `still${n}`, ...trace }));
    const moving = this.strokes(step, layout.yaxis).map(
      ({ x, y, colour, width, dashes, name, tag }, index) => ({
        type: "scatter",
        uid: `moving${index}`,
        mode: width ? "lines" : "markers+text",
        text: tag ?? "",
        textfont: { color: this.stage.look.paper },
        x,
        y,
        name,
        showlegend: Boolean(name),
        hoverinfo: name ? "x+y+name" : "skip",
        line: {
          color: colour,
          width,
          simplify: false,
          dash: dashes?.map((dash) => `${dash}px`).join() || "solid",
        },
        marker: { color: colour, size: 2 * this.radius(tag) },
      }),
    );
    return { data: [...named, ...moving], layout };
  }

  /** @param {number} step */
  paint(step) {
    const { context, xaxis, yaxis } = this;
    // A canvas drops a whole path if one point is astronomically far away.
    const near = (pixel) => Math.max(-1e6, Math.min(1e6, pixel));
    context.clearRect(0, 0, this.width, this.height);
    context.lineJoin = "bevel";
    const undrawn = this.host.matches(".sl-behind") ? this.traces : [];
    const past = (this.curvesSoFar(step) ?? undrawn).flatMap(({ x, y, mode, line, marker }) =>
      mode === "lines"
        ? [{ x, y, colour: line.color, width: line.width, dashes: line.dash ? [9, 9] : [] }]
        : Array.from(x, (_, n) => ({ x: [x[n]], y: [y[n]], colour: marker.color, width: 0 })),
    );
    for (const { x, y, colour, width, dashes, tag } of [...past, ...this.strokes(step, yaxis)]) {
      context.beginPath();
      context.strokeStyle = context.fillStyle = colour;
      if (width) {
        for (let i = 0; i < x.length; i++) context.lineTo(near(xaxis.c2p(x[i])), near(yaxis.c2p(y[i])));
        context.lineWidth = width;
        context.setLineDash(dashes ?? []);
        context.stroke();
      } else {
        context.arc(xaxis.c2p(x[0]), yaxis.c2p(y[0]), this.radius(tag), 0, 2 * Math.PI);
        context.fill();
        if (!tag) continue;
        const { size, font, paper } = this.stage.look;
        context.font = `${size}px ${font}`;
        context.fillStyle = paper;
        context.textAlign = "center";
        context.textBaseline = "middle";
        context.fillText(tag, xaxis.c2p(x[0]), yaxis.c2p(y[0]));
      }
    }
  }
}
