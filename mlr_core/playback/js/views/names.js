// Many long names must not crowd out the picture that they explain.
// A layout's `meta` has ever shorter forms of its names, and legends and ticks take the longest that fit.

import { widthOf } from "../page/dom.js";

// Of the figure's height. A legend that needs more even with short names scrolls.
const SHARE = 0.24;
// In ems. plotly shrinks other margins to fit, but not that of such a legend, and fails with no room left.
const LOWEST = 14;
// In letters. A title is not cut any further, since it would then say nothing.
const SHORTEST_TITLE = 14;
// With fewer classes than this, plotly's own place for the legend will do.
const MANY_CLASSES = 6;
const TOO_NARROW_FOR_A_SIDE = 420;

/** plotly's text has entities, which are one letter each. @param {string} name */
const plain = (name) => name.replace(/&#?\w+;/g, "&");

/**
 * Ticks come in a form that suits a small panel, and only ever grow.
 * @param {any} layout which is changed @param {any} axis one of its own @param {number} room in pixels
 * @returns {number} the width of the widest tick
 */
export function lengthenTicks(layout, axis, room) {
  const font = `${layout.font.size}px ${layout.font.family}`;
  const widest = (ticks) => Math.max(0, ...ticks.map((tick) => widthOf(plain(tick), font)));
  const forms = layout.meta ?? [];
  const given = forms.findLastIndex((form) => axis.ticktext.every((tick) => form.includes(tick)));
  if (given > 0) {
    const places = axis.ticktext.map((tick) => forms[given].indexOf(tick));
    const longer = forms.slice(0, given).map((form) => places.map((place) => form[place]));
    axis.ticktext = longer.find((ticks) => widest(ticks) <= room) ?? axis.ticktext;
  }
  return widest(axis.ticktext);
}

/** Cuts the middle out of a title that is longer than its axis. @param {any} axis @param {string} family @param {number} room */
export function shortenTitle({ title }, family, room) {
  // An entity counts as one letter.
  const letters = title.text.match(/&#?\w+;|./gsu) ?? [];
  const fits = (text) => widthOf(plain(text), `${title.font.size}px ${family}`) <= room;
  for (let kept = letters.length - 1; !fits(title.text) && kept >= SHORTEST_TITLE; kept--) {
    const end = Math.floor(kept / 3);
    title.text = [...letters.slice(0, kept - end), "…", ...letters.slice(letters.length - end)].join("");
  }
}

/**
 * @param {any[]} traces @param {any} layout which is changed
 * @returns {any[]} the traces, with names that fit
 */
export function withLegendFitted(traces, layout) {
  if (layout.legend?.orientation === "v" && layout.width < TOO_NARROW_FOR_A_SIDE) {
    layout.legend.orientation = "h";
    layout.legend.x = 0;
    layout.legend.y = 1;
    layout.legend.yanchor = "bottom";
  }
  const forms = layout.meta;
  if (!forms || layout.showlegend === false) return traces;
  const { size } = layout.font;
  const hasMany = forms[0].length >= MANY_CLASSES;
  if (hasMany) layout.height = Math.max(layout.height, LOWEST * size);
  const rows = Math.max(2, Math.floor((SHARE * layout.height) / (1.5 * size)));
  const room = (layout.width - 4 * size) / Math.ceil(forms[0].length / rows);
  // A marker and its gaps take 45 pixels, and a letter about half the font's size.
  const fits = (name) => 45 + 0.5 * size * [...plain(name)].length <= room;
  const names = forms.find((form) => form.every(fits)) ?? forms.at(-1);
  if (hasMany) {
    // From the figure's top: plotly can move the plot after it has placed a tall legend against it.
    layout.legend.yref = "container";
    layout.legend.yanchor = "top";
    layout.legend.maxheight = (rows + 1.9) * 1.5 * size;
  }
  return traces.map((trace) => ({ ...trace, name: names[forms[0].indexOf(trace.name)] ?? trace.name }));
}
