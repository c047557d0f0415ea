// Points placed by what the model says of them, for any number of features but two.

import { Probe, phiOf } from "../model/model.js";
import { marked } from "../painting/marks.js";
import { View } from "./view.js";

export class ProjectionView extends View {
  /** @param {any} spec @param {import("./view.js").Stage} stage */
  load(spec, stage) {
    super.load(spec, stage);
    const classes = spec.colours.length;
    this.points = new Probe(spec.model, phiOf(spec.phi), classes);
    this.grid = new Probe(spec.model, phiOf(spec.gridPhi), classes);
    this.traces = spec.figure.data.filter((trace) => trace.meta);
    [this.xs, this.ys] = [0, 1].map(() => new Float64Array(this.points.count));
  }

  /** @param {number} step @returns {{marks: {members: number[], marker: any}[], curves: number[][]}} */
  place(step) {
    const { spec, points, grid, xs, ys } = this;
    const weights = this.stage.frames.at(spec.series, step).value;
    const [across, up] = spec.matrix;
    points.evaluate(weights);
    for (let n = 0; n < points.count; n++) {
      const values = spec.ofOutputs ? points.outputs(n) : points.activationsOf(n);
      [xs[n], ys[n]] = spec.offsets[n];
      for (let k = 0; k < values.length; k++) {
        xs[n] += across[k] * values[k];
        ys[n] += up[k] * values[k];
      }
    }
    grid.evaluate(weights);
    const outputs = Array.from(spec.grid, (_, n) => grid.outputs(n));
    return {
      marks: marked(this, spec.labels, step),
      curves: outputs.length ? spec.colours.map((_, k) => outputs.map((own) => own[k])) : [],
    };
  }

  /** @param {number} step */
  figure(step) {
    const { marks, curves } = this.place(step);
    const at = (members) => ({
      x: Array.from(members, (n) => this.xs[n]),
      y: Array.from(members, (n) => this.ys[n]),
    });
    const silent = { type: "scatter", showlegend: false, hoverinfo: "skip" };
    const moving = [
      ...marks.map(({ members, marker }) => ({ ...silent, mode: "markers", marker, ...at(members) })),
      ...this.traces.map((trace) => ({
        ...trace,
        ...at(trace.meta.members),
        customdata: Array.from(trace.meta.members, (n) => this.points.outputs(n)),
      })),
      ...curves.map((y, k) => {
        const line = { color: this.spec.colours[k], width: 2.5 };
        return { ...silent, mode: "lines", x: this.spec.grid, y, line, hoverinfo: "x+y" };
      }),
    ];
    const still = this.spec.figure.data.filter((trace) => !trace.meta);
    const data = [...still, ...moving.map((trace, index) => ({ ...trace, uid: `moving${index}` }))];
    return { data, layout: this.spec.figure.layout };
  }

  /** Each kind of marker is drawn once, in the shape that plotly gave it, and then stamped. */
  async settle() {
    const markers = [
      this.spec.batchMarker,
      this.spec.wrongMarker,
      ...this.traces.map(({ marker }) => marker),
    ];
    this.stamps = markers.map((marker, index) => {
      const reach = Math.ceil(marker.size);
      const context = new OffscreenCanvas(...[0, 1].map(() => Math.ceil(2 * reach * this.ratio))).getContext(
        "2d",
      );
      context.setTransform(this.ratio, 0, 0, this.ratio, reach * this.ratio, reach * this.ratio);
      const shape = new Path2D(
        index > 1 ? this.plot.querySelector(`.tracemoving${index} .point`)?.getAttribute("d") : "",
      );
      if (index <= 1) shape.arc(0, 0, marker.size / 2, 0, 2 * Math.PI);
      context.fillStyle = marker.color;
      context.strokeStyle = marker.color;
      context.lineWidth = marker.line.width;
      if (marker.symbol?.endsWith("-open")) context.stroke(shape);
      else context.fill(shape);
      return { image: context.canvas.transferToImageBitmap(), reach };
    });
  }

  /** @param {number} step */
  paint(step) {
    const { context, xaxis, yaxis, xs, ys } = this;
    const { marks, curves } = this.place(step);
    context.clearRect(0, 0, this.width, this.height);
    [...marks, ...this.traces.map(({ meta }) => meta)].forEach(({ members }, index) => {
      const { image, reach } = this.stamps[index];
      for (const n of members) {
        const x = Math.round(xaxis.c2p(xs[n]));
        const y = Math.round(yaxis.c2p(ys[n]));
        context.drawImage(image, x - reach, y - reach, 2 * reach, 2 * reach);
      }
    });
    curves.forEach((curve, k) => {
      context.beginPath();
      curve.forEach((y, n) => void context.lineTo(xaxis.c2p(this.spec.grid[n]), yaxis.c2p(y)));
      context.strokeStyle = this.spec.colours[k];
      context.lineWidth = 2.5;
      context.stroke();
    });
  }
}
