// What a screen reader gets in place of a figure's drawing.

import { element } from "../page/dom.js";

// A matrix with more rows or columns than this would take too long to listen to.
const LARGEST_TABLE = 20;
const parser = new DOMParser();

/** plotly's texts may have tags and entities. The parser runs no script, and loads nothing. @param {any} text */
function plain(text) {
  return parser.parseFromString(String(text ?? ""), "text/html").body.textContent;
}

/** @param {any[]} traces @param {any} layout @returns {HTMLElement} */
export function describedFigure(traces, { xaxis, yaxis }) {
  const across = plain(xaxis.title.text);
  const up = plain(yaxis.title.text);
  const sentences = [across && up ? `A chart of ${up} against ${across}.` : "A picture."];
  const names = new Set(traces.map((trace) => plain(trace.name)).filter(Boolean));
  if (names.size > 0) sentences.push(`It shows ${[...names].join(", ")}.`);
  const bars = traces.find((trace) => trace.type === "bar");
  if (bars && bars.x.length <= LARGEST_TABLE) {
    const heights = Array.from(bars.orientation === "h" ? bars.x : bars.y, (height) =>
      Number(height.toPrecision(4)),
    );
    sentences.push(`Its bars are ${heights.join(", ")}.`);
  }
  return element("p", {}, sentences.join(" "));
}

/** One name for each row or column, where a tick may stand for a block of them. @param {any} axis @param {number} count */
function namesOn({ ticktext = [] }, count) {
  const block = count / ticktext.length;
  const name = (index) => {
    if (!Number.isInteger(block)) return String(index + 1);
    const tick = plain(ticktext[Math.floor(index / block)]);
    return block === 1 ? tick : `${tick} ${(index % block) + 1}`;
  };
  return Array.from({ length: count }, (_, index) => name(index));
}

/** @param {any} trace a heatmap @param {any} layout @returns {HTMLElement} */
export function describedMatrix({ z }, { xaxis, yaxis }) {
  const size = `${z.length} rows and ${z[0].length} columns`;
  if (Math.max(z.length, z[0].length) > LARGEST_TABLE)
    return element("p", {}, `A matrix of ${size}, as colours.`);
  const heading = (scope, name) => element("th", { scope }, name);
  const columns = namesOn(xaxis, z[0].length).map((name) => heading("col", name));
  const cell = (value) =>
    element("td", {}, String(Number.isInteger(value) ? value : Number(value.toPrecision(4))));
  const rows = namesOn(yaxis, z.length).map((name, row) =>
    element("tr", {}, heading("row", name), ...Array.from(z[row], cell)),
  );
  const caption = `Rows: ${plain(yaxis.title.text)}. Columns: ${plain(xaxis.title.text)}.`;
  return element(
    "table",
    {},
    element("caption", {}, caption),
    element("tr", {}, element("td"), ...columns),
    ...rows,
  );
}
