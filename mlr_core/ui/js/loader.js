// Everything that a board needs. The page asks for this before Streamlit has started.

import { remove, update } from "./bridge.js";
import { listen } from "./clicker.js";
import { renderer } from "./page/formulas.js";
import { belongsToControl } from "./page/keys.js";

/**
 * Adds a script or a stylesheet, unless the page has it already, and resolves once it has loaded.
 * @param {string} id @param {string} tag @param {Record<string, string>} source
 */
function load(id, tag, source) {
  const node =
    document.getElementById(id) ??
    document.head.appendChild(Object.assign(document.createElement(tag), source));
  return new Promise((onload, onerror) => Object.assign(node, { onload, onerror }));
}

listen(belongsToControl);

let temml;
renderer.load = () => {
  temml ??= load("temml", "script", { src: import.meta.resolve("./temml.min.js") });
  return temml;
};

export const ready = Promise.all([
  window.Plotly ?? load("plotly", "script", { src: import.meta.resolve("./plotly.min.js") }),
  load("player-style", "link", { rel: "stylesheet", href: import.meta.resolve("./player.css") }),
]).then(() => ({ update, remove }));
