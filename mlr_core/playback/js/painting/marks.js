// Rings and discs under points, painted quickly however many there are.

// Up to this many marks, the canvas draws each stamp. Beyond it, writing their pixels directly is quicker.
const MOST_DRAWN = 400;

/** @typedef {{symbol?: string, size: number, color: string, line: {width: number, color?: string}}} Marker */

/** A small picture of one mark. Copying it is quicker than stroking a circle. */
class Stamp {
  /** @param {Marker} marker @param {import("../views/view.js").View} view */
  constructor(marker, { ratio, canvas }) {
    /** The canvas's pixels from the centre to the picture's edge. */
    this.reach = Math.ceil((marker.size / 2 + marker.line.width) * ratio);
    const side = 2 * this.reach;
    const context = new OffscreenCanvas(side, side).getContext("2d");
    context.setTransform(ratio, 0, 0, ratio, this.reach, this.reach);
    const isHollow = marker.symbol === "circle-open";
    context.lineWidth = marker.line.width;
    context.strokeStyle = isHollow ? marker.color : marker.line.color;
    context.fillStyle = marker.color;
    context.arc(0, 0, marker.size / 2, 0, 2 * Math.PI);
    if (!isHollow) context.fill();
    context.stroke();
    const pixels = new Uint32Array(context.getImageData(0, 0, side, side).data.buffer);
    const visible = [...pixels.keys()].filter((i) => pixels[i] >>> 24 > 16);
    const offset = (i) => (Math.floor(i / side) - this.reach) * canvas.width + (i % side) - this.reach;
    /** The visible pixels' colours, and their distances from the centre in the view's canvas. */
    this.colours = Uint32Array.from(visible, (i) => pixels[i]);
    this.offsets = Int32Array.from(visible, offset);
    this.picture = context.canvas.transferToImageBitmap();
  }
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
  /** @param {import("../views/view.js").View} view whose canvas and axes are final */
  constructor(view) {
    this.view = view;
    /** @type {WeakMap<Marker, Stamp>} */
    this.stamps = new WeakMap();
  }

  /** @param {number[]} members @param {Marker} marker @param {Float64Array} xs @param {Float64Array} ys */
  paint(members, marker, xs, ys) {
    if (members.length === 0) return;
    const { context, ratio, xaxis, yaxis } = this.view;
    if (!this.stamps.has(marker)) this.stamps.set(marker, new Stamp(marker, this.view));
    const stamp = this.stamps.get(marker);
    // A stamp is copied to whole pixels of the canvas, which needs no resampling.
    const across = members.map((n) => Math.round(ratio * xaxis.l2p(xs[n])));
    const down = members.map((n) => Math.round(ratio * yaxis.l2p(ys[n])));
    context.save();
    context.resetTransform();
    if (members.length > MOST_DRAWN) {
      this.paintCrowd(stamp, across, down);
    } else {
      for (const [index, x] of across.entries())
        context.drawImage(stamp.picture, x - stamp.reach, down[index] - stamp.reach);
    }
    context.restore();
  }

  /** @param {Stamp} stamp @param {number[]} across @param {number[]} down */
  paintCrowd({ reach, offsets, colours }, across, down) {
    const { context, canvas } = this.view;
    this.layer ??= new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    this.image ??= new ImageData(canvas.width, canvas.height);
    const pixels = new Uint32Array(this.image.data.buffer).fill(0);
    for (let index = 0; index < across.length; index++) {
      const x = across[index];
      const y = down[index];
      if (x < reach || y < reach || x >= canvas.width - reach || y >= canvas.height - reach) continue;
      const centre = y * canvas.width + x;
      // Opacity is the highest byte, so the larger number is the more opaque pixel.
      for (let i = 0; i < offsets.length; i++) {
        if (colours[i] > pixels[centre + offsets[i]]) pixels[centre + offsets[i]] = colours[i];
      }
    }
    this.layer.putImageData(this.image, 0, 0);
    context.drawImage(this.layer.canvas, 0, 0);
  }
}
