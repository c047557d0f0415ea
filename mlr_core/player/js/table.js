// A table of text in a panel's place.

import { element, shape } from "./dom.js";

export class TableView {
  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
  }

  /** @param {{rows: string[][]}} spec the headings first */
  load({ rows }) {
    this.rows = rows;
    const row = (cells, index) =>
      element("tr", {}, ...cells.map((cell) => element(index ? "td" : "th", {}, cell)));
    this.host.replaceChildren(element("div", { class: "sl-rows" }, element("table", {}, ...rows.map(row))));
  }

  /** For a slide. @param {number} width @param {number} height @returns {SVGElement[]} */
  shapes(width, height) {
    const line = Math.min(44, height / this.rows.length);
    const across = (column) => width * (0.36 + (0.62 * column) / (this.rows[0].length - 1));
    return this.rows.flatMap((cells, row) =>
      cells.map((cell, column) => {
        const place = column ? { x: across(column), "text-anchor": "end" } : { x: 12 };
        return shape("text", { ...place, y: line * (row + 0.7), "font-weight": row ? 400 : 700 }, cell);
      }),
    );
  }

  paint() {}
  rest() {}
  destroy() {}
}
