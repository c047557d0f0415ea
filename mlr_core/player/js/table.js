// A table of text in a panel's place.

import { element } from "./dom.js";

export class TableView {
  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
  }

  /** @param {{rows: string[][]}} spec the headings first */
  load({ rows }) {
    const row = (cells, index) =>
      element("tr", {}, ...cells.map((cell) => element(index ? "td" : "th", {}, cell)));
    this.host.replaceChildren(element("div", { class: "sl-rows" }, element("table", {}, ...rows.map(row))));
  }

  paint() {}
  rest() {}
  destroy() {}
}
