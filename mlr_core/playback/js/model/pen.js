// From pen strokes to 64 pixels, the way the digits were made: a 32×32 bitmap, centred and scaled to full
// height, counted in 4×4 blocks. Without that, the model reads well under half of what people draw.

const BITMAP = 32;
const BLOCK = 4;
const THICKNESS = 6;
// The digits' writers seldom used more of the width than this.
const WIDEST = 14;
// The share of a drawing's slant that is taken out. The digits lean a little, and a 7 leans by nature.
const STRAIGHTENING = 0.5;
const bitmap = new OffscreenCanvas(BITMAP, BITMAP).getContext("2d", { willReadFrequently: true });

/** @param {CanvasRenderingContext2D} context @param {number[][][]} strokes @param {number} width */
export function trace(context, strokes, width) {
  context.lineWidth = width;
  context.lineCap = "round";
  context.lineJoin = "round";
  context.beginPath();
  for (const stroke of strokes) {
    // A stroke of no length would leave no dot.
    context.moveTo(stroke[0][0] - 0.01, stroke[0][1]);
    for (const [x, y] of stroke) context.lineTo(x, y);
  }
  context.stroke();
}

/** Evenly spaced, so that a pen that lingers counts for no more. @param {number[][][]} strokes @returns {number[][]} */
function pointsAlong(strokes) {
  const points = [];
  for (const stroke of strokes) {
    let [x, y] = stroke[0];
    points.push([x, y]);
    for (const [toX, toY] of stroke) {
      for (let gap = Math.hypot(toX - x, toY - y); gap >= 1; gap--) {
        x += (toX - x) / gap;
        y += (toY - y) / gap;
        points.push([x, y]);
      }
    }
  }
  return points;
}

/** More upright, with the middle of the ink at x = 0. @param {number[][][]} strokes @returns {number[][][]} */
function straightened(strokes) {
  const points = pointsAlong(strokes);
  const mean = (measure) => points.reduce((sum, point) => sum + measure(point), 0) / points.length;
  const middleX = mean(([x]) => x);
  const middleY = mean(([, y]) => y);
  const slant = mean(([x, y]) => (x - middleX) * (y - middleY)) / mean(([, y]) => (y - middleY) ** 2);
  // A dot has no slant, and a dash is not a fallen 1.
  const shear = Math.abs(slant) < 1 ? STRAIGHTENING * slant : 0;
  return strokes.map((stroke) => stroke.map(([x, y]) => [x - middleX - shear * (y - middleY), y]));
}

/** @param {number[][][]} drawn strokes of points, in the pad's pixels @returns {Float64Array} sixteenths of ink */
export function toPixels(drawn) {
  const strokes = straightened(drawn);
  const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
    strokes
      .flat()
      .reduce(([low, high], at) => [Math.min(low, at[axis]), Math.max(high, at[axis])], [1e9, -1e9]),
  );
  const down = (BITMAP - THICKNESS) / Math.max(bottom - top, (right - left) / 2, 1e-3);
  const across = Math.min(down, WIDEST / Math.max(right - left, 1e-3));
  const centred = ([x, y]) => [BITMAP / 2 + x * across, BITMAP / 2 + (y - (top + bottom) / 2) * down];
  bitmap.clearRect(0, 0, BITMAP, BITMAP);
  trace(
    bitmap,
    strokes.map((stroke) => stroke.map(centred)),
    THICKNESS,
  );
  const { data } = bitmap.getImageData(0, 0, BITMAP, BITMAP);
  const pixels = new Float64Array((BITMAP / BLOCK) ** 2);
  for (let n = 0; n < BITMAP ** 2; n++) {
    const row = Math.floor(n / BITMAP / BLOCK);
    const column = Math.floor((n % BITMAP) / BLOCK);
    pixels[(row * BITMAP) / BLOCK + column] += data[4 * n + 3] > 127;
  }
  return pixels;
}
