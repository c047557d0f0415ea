// From pen strokes to 64 pixels, the way the digits were made: a 32×32 bitmap, centred and scaled to full
// height, counted in 4×4 blocks. Without that, the model reads well under half of what people draw.

const [BITMAP, BLOCK, THICKNESS] = [32, 4, 6];
// The digits' writers seldom used more of the width than this.
const WIDEST = 16;
const bitmap = new OffscreenCanvas(BITMAP, BITMAP).getContext("2d", { willReadFrequently: true });

/** @param {CanvasRenderingContext2D} context @param {number[][][]} strokes @param {number} width */
export function trace(context, strokes, width) {
  Object.assign(context, { lineWidth: width, lineCap: "round", lineJoin: "round" });
  context.beginPath();
  for (const stroke of strokes) {
    // A stroke of no length would leave no dot.
    context.moveTo(stroke[0][0] - 0.01, stroke[0][1]);
    for (const [x, y] of stroke) context.lineTo(x, y);
  }
  context.stroke();
}

/** @param {number[][][]} strokes of points in any units @returns {Float64Array} sixteenths of ink */
export function toPixels(strokes) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
    strokes
      .flat()
      .reduce(([low, high], at) => [Math.min(low, at[axis]), Math.max(high, at[axis])], [1e9, -1e9]),
  );
  const down = (BITMAP - THICKNESS) / Math.max(bottom - top, (right - left) / 2, 1e-3);
  const across = Math.min(down, WIDEST / Math.max(right - left, 1e-3));
  const centred = ([x, y]) => [
    BITMAP / 2 + (x - (left + right) / 2) * across,
    BITMAP / 2 + (y - (top + bottom) / 2) * down,
  ];
  bitmap.clearRect(0, 0, BITMAP, BITMAP);
  trace(
    bitmap,
    strokes.map((stroke) => stroke.map(centred)),
    THICKNESS,
  );
  const { data } = bitmap.getImageData(0, 0, BITMAP, BITMAP);
  const pixels = new Float64Array((BITMAP / BLOCK) ** 2);
  for (let n = 0; n < BITMAP ** 2; n++) {
    const [row, column] = [Math.floor(n / BITMAP / BLOCK), Math.floor((n % BITMAP) / BLOCK)];
    pixels[(row * BITMAP) / BLOCK + column] += data[4 * n + 3] > 127;
  }
  return pixels;
}
