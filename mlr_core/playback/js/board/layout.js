// A CSS grid from the places that panels declare. `Placement` in `panel.py` has a picture of the areas.

const STRIP_HEIGHT = "8.6em";
// When a lesson picks no more panels than this, they stand side by side.
const MOST_IN_A_ROW = 3;

/**
 * @typedef {object} Placement
 * @property {"side" | "top" | "bottom" | "strip"} area
 * @property {number} width relative to the other panels
 * @property {number} height
 * @property {number} leastHeight in ems
 * @property {number} phoneHeight in pixels
 * @property {boolean} isPairedOnPhone
 * @typedef {{place: Placement, left: number, right: number, firstRow: number, lastRow: number}} Box
 */

/** @param {Placement[]} places */
function totalWidth(places) {
  return places.reduce((sum, place) => sum + place.width, 0);
}

/**
 * Puts panels side by side between two edges, each with its share of that width.
 * @param {Placement[]} places @param {number} from @param {number} to
 * @param {number} firstRow @param {number} lastRow
 * @returns {Box[]}
 */
function sideBySide(places, from, to, firstRow, lastRow) {
  // Edges are rounded, so that those of different rows meet exactly where they should.
  const edge = (count) =>
    Math.round(from + ((to - from) * totalWidth(places.slice(0, count))) / totalWidth(places));
  return places.map((place, index) => ({
    place,
    left: edge(index),
    right: edge(index + 1),
    firstRow,
    lastRow,
  }));
}

/**
 * The places for the few panels that a lesson picks. In their own places they would leave odd shapes.
 * @param {Placement[]} places @returns {Placement[]}
 */
export function inOneRow(places) {
  const pictures = places.filter((place) => place.area !== "strip");
  if (pictures.length > MOST_IN_A_ROW) return places;
  const staysAStrip = (place) => place.area === "strip" && pictures.length > 0;
  return places.map((place) => (staysAStrip(place) ? place : { ...place, area: "top", width: 1 }));
}

/**
 * @param {Placement[]} places each a distinct object
 * @returns {{template: string, areas: string[]}} the grid's `grid-template`, and each panel's `grid-area`
 */
export function gridFor(places) {
  const inArea = (area) => places.filter((place) => place.area === area);
  const sides = inArea("side");
  const rows = [inArea("top"), inArea("bottom")].filter((row) => row.length > 0);
  const heights = rows.map((row) => `${Math.max(...row.map((place) => place.height))}fr`);
  if (heights.length === 0) heights.push("1fr");

  // Widths are in hundredths of the board.
  const rowsWidth = Math.max(0, ...rows.map(totalWidth));
  const sidesEnd = Math.round((100 * totalWidth(sides)) / (totalWidth(sides) + rowsWidth)) || 0;
  const boxes = sideBySide(sides, 0, sidesEnd, 1, heights.length);
  for (const [index, row] of rows.entries())
    boxes.push(...sideBySide(row, sidesEnd, 100, index + 1, index + 1));
  for (const strip of inArea("strip")) {
    heights.push(STRIP_HEIGHT);
    boxes.push(...sideBySide([strip], 0, 100, heights.length, heights.length));
  }

  const edges = [...new Set([0, 100, ...boxes.map((box) => box.right)])].sort((one, other) => one - other);
  const widths = edges.slice(1).map((edge, index) => `${edge - edges[index]}fr`);
  const areas = places.map((place) => {
    const { left, right, firstRow, lastRow } = boxes.find((box) => box.place === place);
    return `${firstRow} / ${edges.indexOf(left) + 1} / ${lastRow + 1} / ${edges.indexOf(right) + 1}`;
  });
  return { template: `${heights.join(" ")} / ${widths.join(" ")}`, areas };
}
