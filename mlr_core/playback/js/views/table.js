// A table of text in a panel's place.

import { element, setText, shape } from "../page/dom.js";

export class TableView {
  isTable = true;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
  }

  /** @param {{rows: string[][], series?: string}} spec the headings first; a series has one more row for each step @param {import("./view.js").Stage} stage */
  load(spec, stage) {
    this.spec = spec;
    this.stage = stage;
    this.rows = spec.rows;
    const row = (cells, index) =>
      element("tr", {}, ...cells.map((cell) => element(index ? "td" : "th", {}, cell)));
    this.table = element("table", {}, ...[...spec.rows, ...spec.rows.slice(0, spec.series ? 1 : 0)].map(row));
    this.host.replaceChildren(element("div", { class: "sl-rows" }, this.table));
  }

  /** For a slide. @param {number} width @param {number} height @param {number} size of the text, at most @returns {SVGElement[]} */
  shapes(width, height, size) {
    const line = Math.min(44, height / this.rows.length);
    const lengths = this.rows[0].map(
      (_, column) => 2 + Math.max(...this.rows.map((cells) => cells[column].length)),
    );
    const upTo = (column) => lengths.slice(0, column + 1).reduce((sum, length) => sum + length);
    const across = (column) => ((width - 12) * upTo(column)) / upTo(lengths.length);
    // A letter is a little over half as wide as the font's size.
    const fitting = Math.min(size, width / upTo(lengths.length) / 0.56);
    return this.rows.flatMap((cells, row) =>
      cells.map((cell, column) => {
        const place = column ? { x: across(column), "text-anchor": "end" } : { x: 12 };
        const font = { "font-size": fitting, "font-weight": row ? 400 : 700 };
        return shape("text", { ...place, ...font, y: line * (row + 0.7) }, cell);
      }),
    );
  }

  /** @param {number} step */
  paint(step) {
    if (!this.spec.series) return;
    this.rows = [...this.spec.rows, this.stage.frames.at(this.spec.series, step).value];
    this.rows.at(-1).forEach((text, column) => void setText(this.table.lastChild.children[column], text));
  }

  /** @param {number} step */
  draw(step) {
    this.paint(step);
  }

  destroy() {}
}
