// The controls. A wide screen shows them all, and a phone one group at a time.

import { element } from "player/dom.js";
import { drawInto } from "./blocks.js";

export class Dock {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    [this.chooser, this.sections] = root.children;
  }

  /** @returns {HTMLElement[]} */
  get groups() {
    return [...this.sections.children].filter(({ dataset }) => dataset.title);
  }

  /** @param {any[]} specs @param {any} page @param {boolean} isInLesson */
  show(specs, page, isInLesson) {
    this.root.hidden = !specs.length;
    // A lesson's words need the room, until the controls are asked for.
    if (isInLesson !== Boolean(this.isInLesson)) [this.chosen, this.titles] = [isInLesson ? null : undefined, null];
    this.isInLesson = isInLesson;
    drawInto(this.sections, specs, page);
    const titles = this.groups.map(({ dataset }) => dataset.title);
    if (String(titles) === String(this.titles)) return this.choose(this.chosen);
    this.titles = titles;
    const tab = (title) => {
      // A second tap puts the controls away, and leaves the whole screen to the page.
      const onclick = () => this.choose(title === this.chosen ? null : title);
      return element("button", { type: "button", onclick }, title);
    };
    this.chooser.replaceChildren(...titles.map(tab));
    const usual = this.groups.find(({ dataset }) => dataset.name === "training")?.dataset.title ?? titles[0];
    this.choose(this.chosen === null || titles.includes(this.chosen) ? this.chosen : usual);
  }

  /** @param {string | null | undefined} chosen null for none */
  choose(chosen) {
    this.chosen = chosen;
    this.root.classList.toggle("shut", chosen === null);
    for (const tab of this.chooser.children) tab.setAttribute("aria-pressed", tab.textContent === chosen);
    for (const group of this.groups) {
      const isChosen = group.classList.toggle("chosen", group.dataset.title === chosen);
      if (isChosen && this.chooser.offsetParent) group.open = true;
    }
  }
}
