// Many long names must not crowd out the picture that they explain.

// Of the figure's height. A legend that needs more even with short names scrolls.
const SHARE = 0.24;
const SHORTEST = 9;

/** plotly's text has entities, which must stay whole. @param {string} name */
const lettersOf = (name) => name.match(/&#?\w+;|./gu) ?? [];

/** Both ends of each name, or where two would then read alike, the part in which they differ. @param {string[][]} names @param {number} most */
function shortened(names, most) {
  const cut = (head, rest) => [...head, "…", ...rest].join("");
  const ends = names.map((name) =>
    name.length > most ? cut(name.slice(0, (most - 1) >> 1), name.slice(-(most >> 1))) : name.join(""),
  );
  const short = names.map((name, n) => {
    const twins = names.filter((_, other) => ends[other] === ends[n]);
    const start = name.findIndex((letter, at) => twins.some((twin) => twin[at] !== letter));
    return start < 0 ? ends[n] : cut(name.slice(0, 2), name.slice(start, start + most - 3));
  });
  return short.map((text, n) => (short.indexOf(text) === short.lastIndexOf(text) ? text : names[n].join("")));
}

/** @param {any[]} traces @param {any} layout which is changed @returns {any[]} the traces, with names that fit */
export function withLegendFitted(traces, layout) {
  const isListed = (trace) => trace.name && trace.showlegend !== false && !trace.legend;
  const listed = traces.filter(isListed);
  if (listed.length < 6 || layout.showlegend === false) return traces;
  const { size } = layout.font;
  const rows = Math.max(2, Math.floor((SHARE * layout.height) / (1.5 * size)));
  const room = (layout.width - 4 * size) / Math.ceil(listed.length / rows);
  // A marker and its gaps take 45 pixels, and a letter about half the font's size.
  const most = Math.max(SHORTEST, Math.floor((room - 45) / (0.5 * size)));
  layout.legend.maxheight = (rows + 1.9) * 1.5 * size;
  const names = shortened(
    listed.map(({ name }) => lettersOf(name)),
    most,
  );
  return traces.map((trace) => {
    const name = names[listed.indexOf(trace)];
    if (!name || name === trace.name) return trace;
    return {
      ...trace,
      name,
      hovertemplate: trace.hovertemplate?.replace("%{fullData.name}", () => trace.name),
    };
  });
}
