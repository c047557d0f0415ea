// Terms that explain themselves at a tap, on focus and under the pointer. `glossary.py` has their meanings.

import { element } from "./dom.js";

const GAP = 8;
const bubble = element("div", { class: "sl-meaning", role: "tooltip", id: "sl-meaning", hidden: "" });

/**
 * The text with each term's first appearance marked, as `screens/markup.py` marks it.
 * @param {string} text @param {Record<string, string>} terms @returns {(Node | string)[]}
 */
export function explained(text, terms = {}) {
  const longestFirst = Object.keys(terms).sort((one, other) => other.length - one.length);
  if (!longestFirst.length) return [text];
  const seen = new Set();
  return text
    .split(new RegExp(`(“[^”]*”|(?<![\\w-])(?:${longestFirst.join("|")})(?![\\w-]))`))
    .map((piece) => {
      if (!Object.hasOwn(terms, piece) || seen.has(terms[piece])) return piece;
      seen.add(terms[piece]);
      return element("span", { class: "sl-term", tabindex: 0, "data-meaning": terms[piece] }, piece);
    });
}

/** Like `setText`. @param {HTMLElement} node @param {string} text @param {Record<string, string>} terms */
export function setExplained(node, text, terms) {
  if (node.explainedText === text) return;
  node.explainedText = text;
  const wanted = text ? [...element("span", {}, ...explained(text, terms)).childNodes] : [];
  const present = node.childNodes;
  const isLike = (piece, at) =>
    piece instanceof Text ? present[at] instanceof Text : piece.isEqualNode(present[at]);
  if (wanted.length !== present.length || !wanted.every(isLike)) return node.replaceChildren(...wanted);
  // From frame to frame only the numbers change. Keeping the nodes is quicker, and keeps a term's focus.
  for (const [at, piece] of wanted.entries()) {
    if (!piece.isEqualNode(present[at])) present[at].data = piece.data;
  }
}

/** @param {Event} event */
function show({ target }) {
  const term = target.closest?.(".sl-term");
  bubble.hidden = !term;
  if (!term) return;
  (term.closest("dialog") ?? document.body).append(bubble);
  term.setAttribute("aria-describedby", bubble.id);
  bubble.textContent = term.dataset.meaning;
  const { left, top, bottom } = term.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = bubble;
  const fitsBelow = bottom + offsetHeight + GAP < innerHeight;
  bubble.style.left = `${Math.max(GAP, Math.min(left, innerWidth - offsetWidth - GAP))}px`;
  bubble.style.top = `${fitsBelow ? bottom + GAP / 2 : top - offsetHeight - GAP / 2}px`;
}

function hide() {
  bubble.hidden = true;
}

for (const kind of ["pointerover", "focusin", "click"]) addEventListener(kind, show, true);
for (const kind of ["scroll", "keydown"]) addEventListener(kind, hide, true);
