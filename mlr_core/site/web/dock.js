// The controls. A wide screen shows them all, and a phone one group at a time.

import { element } from "player/page/dom.js";
import { drawInto } from "./blocks.js";

export class Dock {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.chooser = root.children[0];
    this.sections = root.children[1];
    /** The group that the visitor has asked for, or null for none. @type {string | null | undefined} */
    this.wanted = undefined;
    this.isInLesson = false;
    // On a phone a fold would open below the screen's edge, so it is scrolled into view.
    root.addEventListener("click", ({ target }) => {
      const opened = target.matches("summary, .ask") && target.parentNode;
      if (opened && this.chooser.offsetParent) setTimeout(() => opened.scrollIntoView({ block: "start" }));
    });
  }

  /** @returns {HTMLElement[]} */
  get groups() {
    return [...this.sections.children].filter(({ dataset }) => dataset.title);
  }

  /** @param {any[]} specs @param {any} page @param {boolean} isInLesson */
  show(specs, page, isInLesson) {
    this.root.hidden = !specs.length;
    // A lesson's text needs the room, so the controls are put away until the visitor asks for them.
    if (isInLesson !== this.isInLesson) this.wanted = isInLesson ? null : undefined;
    this.isInLesson = isInLesson;
    drawInto(this.sections, specs, page);
    const titles = this.groups.map(({ dataset }) => dataset.title);
    if (titles.join("") !== this.chooser.textContent)
      this.chooser.replaceChildren(...titles.map((title) => this.tab(title)));
    this.refresh();
  }

  /** A second tap puts the controls away, and leaves the whole screen to the page. @param {string} title */
  tab(title) {
    const onclick = ({ target }) => {
      this.wanted = target.getAttribute("aria-pressed") === "true" ? null : title;
      this.refresh();
    };
    return element("button", { type: "button", onclick }, title);
  }

  refresh() {
    const { groups, wanted } = this;
    const usual = groups.find(({ dataset }) => dataset.role === "main_controls") ?? groups[0];
    const chosen = wanted === null ? null : (groups.find(({ dataset }) => dataset.title === wanted) ?? usual);
    if (chosen !== this.chosen) this.sections.scrollTop = 0;
    this.chosen = chosen;
    this.root.classList.toggle("shut", !chosen);
    groups.forEach((group, at) => {
      const isChosen = group === chosen;
      group.classList.toggle("chosen", isChosen);
      this.chooser.children[at].setAttribute("aria-pressed", isChosen);
    });
    // Only a phone shows the chooser. There it stands in for a fold's own heading.
    if (chosen && this.chooser.offsetParent) chosen.open = true;
  }
}
