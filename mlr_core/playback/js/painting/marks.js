// Rings and discs under points, painted quickly however many there are.

// Beyond this many, stroking each circle no longer fits into a frame.
const MOST_STROKED = 400;

/** @typedef {{symbol?: string, size: number, color: string, line: {width: number, color?: string}}} Marker */

/** @param {CanvasRenderingContext2D} context @param {Marker} marker @param {number} x @param {number} y */
function stroke(context, marker, x, y) {
  const hollow = marker.symbol === "circle-open";
  context.lineWidth = marker.line.width;
  context.strokeStyle = hollow ? marker.color : marker.line.color;
  context.beginPath();
  context.arc(x, y, marker.size / 2, 0, 2 * Math.PI);
  if (!hollow) {
    context.fillStyle = marker.color;
    context.fill();
  }
  context.stroke();
}

/**
 * Which points get gold for being in the batch, and which a ring for being wrong.
 * @param {import("../views/view.js").View} view whose `points` have been evaluated @param {ArrayLike<number>} labels
 * @param {number} step @returns {{members: number[], marker: Marker}[]}
 */
export function marked({ spec, stage, points }, labels, step) {
  const bits = spec.batch && stage.frames.at(spec.batch, step).value;
  const wrong = [];
  const batch = [];
  for (let n = 0; n < labels.length; n++) {
    if (points.winners[n] !== labels[n]) wrong.push(n);
    if (bits && bits[n >> 3] & (128 >> (n & 7))) batch.push(n);
  }
  return [
    { members: batch, marker: spec.batchMarker },
    { members: wrong, marker: spec.wrongMarker },
  ];
}

export class Marks {
  /** @param {import("../views/view.js").View} view @param {Float64Array} xs @param {Float64Array} ys */
  constructor(view, xs, ys) {
    this.view = view;
    this.xs = xs.map((x) => view.xaxis.c2p(x));
    this.ys = ys.map((y) => view.yaxis.c2p(y));
    this.stamps = new Map();
  }

  /** @param {number[]} members @param {Marker} marker */
  paint(members, marker) {
    const { context, width, height, ratio, canvas } = this.view;
    if (members.length <= MOST_STROKED) {
      for (const n of members) stroke(context, marker, this.xs[n], this.ys[n]);
      return;
    }
    this.layer ??= new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    this.image ??= new ImageData(canvas.width, canvas.height);
    if (!this.stamps.has(marker)) this.stamps.set(marker, this.stamp(marker));
    const { reach, offsets, colours } = this.stamps.get(marker);
    const pixels = new Uint32Array(this.image.data.buffer).fill(0);
    for (const n of members) {
      const x = Math.round(this.xs[n] * ratio);
      const y = Math.round(this.ys[n] * ratio);
      if (x < reach || y < reach || x >= canvas.width - reach || y >= canvas.height - reach) continue;
      const centre = y * canvas.width + x;
      // Opacity is the highest byte, so the larger number is the more opaque pixel.
      for (let i = 0; i < offsets.length; i++) {
        if (colours[i] > pixels[centre + offsets[i]]) pixels[centre + offsets[i]] = colours[i];
      }
    }
    this.layer.putImageData(this.image, 0, 0);
    context.drawImage(this.layer.canvas, 0, 0, width, height);
  }

  /** One mark's visible pixels, and their distances from its centre in the layer. @param {Marker} marker */
  stamp(marker) {
    const { ratio, canvas } = this.view;
    const reach = Math.ceil((marker.size / 2 + marker.line.width) * ratio);
    const side = 2 * reach;
    const context = new OffscreenCanvas(side, side).getContext("2d");
    context.setTransform(ratio, 0, 0, ratio, reach, reach);
    stroke(context, marker, 0, 0);
    const all = new Uint32Array(context.getImageData(0, 0, side, side).data.buffer);
    const visible = [...all.keys()].filter((i) => all[i] >>> 24 > 16);
    const offset = (i) => (Math.floor(i / side) - reach) * canvas.width + (i % side) - reach;
    return {
      reach,
      offsets: Int32Array.from(visible, offset),
      colours: Uint32Array.from(visible, (i) => all[i]),
    };
  }
}
