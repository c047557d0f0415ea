// A still copy of many points. With thousands of them in SVG, the browser spends most of a frame passing them by.

import { element } from "../page/dom.js";

/** @param {import("../views/view.js").View} view whose figure is drawn @returns {HTMLCanvasElement} */
export function copyOfPoints({ canvas, plot, ratio }) {
  const facts = { class: "sl-crowd", "aria-hidden": "true", style: canvas.style.cssText };
  const copy = element("canvas", { ...facts, width: canvas.width, height: canvas.height });
  const context = copy.getContext("2d");
  for (const trace of plot.querySelectorAll('.scatterlayer .trace:not([class*="tracemoving"])')) {
    const points = trace.querySelectorAll(".point");
    if (!points.length) continue;
    const { fill, stroke, strokeWidth, opacity } = points[0].style;
    const outline = new Path2D(points[0].getAttribute("d"));
    const lineWidth = Number.parseFloat(strokeWidth);
    context.fillStyle = fill;
    context.strokeStyle = stroke;
    context.lineWidth = lineWidth;
    context.globalAlpha = opacity || 1;
    for (const point of points) {
      const { e: x, f: y } = point.transform.baseVal[0].matrix;
      context.setTransform(ratio, 0, 0, ratio, ratio * x, ratio * y);
      if (fill !== "none") context.fill(outline);
      if (lineWidth) context.stroke(outline);
    }
  }
  return copy;
}
