// LaTeX as MathML. Temml is loaded for the first formula, in a way that the host provides.

import { element } from "./dom.js";

/** @type {{load: () => Promise<unknown>}} */
export const renderer = { load: () => Promise.reject(new Error("This page cannot draw formulas.")) };

/** Until Temml has loaded, or if it cannot, the LaTeX shows as text. @param {string} tex @returns {HTMLElement} */
export function inlineFormula(tex) {
  const holder = element("span", { class: "sl-formula" }, tex);
  const draw = () => temml.render(tex, holder, { throwOnError: false });
  if (window.temml) draw();
  else renderer.load().then(draw, () => {});
  return holder;
}
