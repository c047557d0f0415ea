// Many long names must not crowd out the picture that they explain.

// Of the figure's height. A legend that needs more even with short names scrolls.
const SHARE = 0.24;
const SHORTEST = 9;

/** plotly's text has entities, which must stay whole. @param {string} name */
const lettersOf = (name) => name.match(/&#?\w+;|./gu) ?? [];

/** @param {any[]} traces @param {any} layout which is changed @returns {any[]} the traces, with names that fit */
export function withLegendFitted(traces, layout) {
  const isListed = (trace) => trace.name && trace.showlegend !== false && !trace.legend;
  const lengths = traces.filter(isListed).map(({ name }) => lettersOf(name).length);
  if (lengths.length < 6 || layout.showlegend === false) return traces;
  const { size } = layout.font;
  const rows = Math.max(2, Math.floor((SHARE * layout.height) / (1.5 * size)));
  const room = (layout.width - 4 * size) / Math.ceil(lengths.length / rows);
  // A marker and its gaps take 45 pixels, and a letter about half the font's size.
  const most = Math.max(SHORTEST, Math.floor((room - 45) / (0.5 * size)));
  layout.legend.maxheight = (rows + 0.9) * 1.5 * size;
  return traces.map((trace) => {
    const letters = isListed(trace) ? lettersOf(trace.name) : [];
    if (letters.length <= most) return trace;
    const name = [...letters.slice(0, (most - 1) >> 1), "…", ...letters.slice(-(most >> 1))].join("");
    return {
      ...trace,
      name,
      hovertemplate: trace.hovertemplate?.replace("%{fullData.name}", () => trace.name),
    };
  });
}
