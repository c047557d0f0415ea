// A chart of a run, as far as the class has seen it.

// A run no longer than this has ended by itself, and its axis would tell when.
const SHORT_RUN = 30;

/** The trace without what lies to the right of `edge`. @param {any} trace @param {number} edge */
export function cut(trace, edge) {
  const isPast = (_, index) => trace.x[index] <= edge;
  return { ...trace, x: trace.x.filter(isPast), y: trace.y.filter(isPast) };
}

/**
 * Axes that fit the traces seen so far, since those of the whole run would show where it goes.
 * @param {any} layout @param {{x: ArrayLike<number>, y: ArrayLike<number>}[]} traces
 */
export function layoutFor(layout, traces) {
  const xaxis = { ...layout.xaxis };
  const yaxis = { ...layout.yaxis };
  const [xs, ys] = ["x", "y"].map((axis) => traces.flatMap((trace) => [...trace[axis]]));
  if (xaxis.type !== "log" && xaxis.range[1] <= SHORT_RUN + 1) {
    const last = Math.max(10, ...xs.map((x) => x + 2));
    xaxis.range = [-0.015 * last, last];
    xaxis.dtick = undefined;
  }
  const heights = ys.filter((y) => y > 0);
  if (heights.length && yaxis.type === "log") {
    const range = [Math.log10(Math.min(...heights)) - 1, Math.log10(Math.max(...heights)) + 1];
    yaxis.range = range;
    yaxis.dtick = undefined;
    yaxis.nticks = 6;
  } else if (heights.length) yaxis.range = [0, 1.5 * Math.max(...heights)];
  return { ...layout, xaxis, yaxis, shapes: [], annotations: [] };
}

/** A log axis down to rounding, since its own floor would tell how near a run gets. @param {any} layout */
export function deepened(layout) {
  const { yaxis } = layout;
  if (yaxis.type !== "log") return layout;
  return { ...layout, yaxis: { ...yaxis, range: [-16, yaxis.range[1]], dtick: undefined, nticks: 6 } };
}
