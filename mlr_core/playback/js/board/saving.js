// Saving a panel for a slide: as SVG, as PNG, or its whole run as a GIF.

import { element, iconButton, saveFile, shape, widthOf } from "../page/dom.js";

// A picture cannot use the page's web font. Measured in one font and drawn in another, a legend is clipped.
const FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif";
const SLIDE = { x: 0, y: 0, width: 900, height: 600 };
// In pixels: a slide's text, a line of its heading, and the heading's margin.
const SLIDE_TEXT = 18;
const LINE = 22;
const INDENT = 12;
// A PNG has this many pixels for each pixel of the slide.
const SHARPNESS = 3;
const FILM_WIDTH = 1280;
const MOST_FRAMES = 61;
// The layers of a figure that the canvas paints in a film.
const MOVING = '.heatmaplayer, .imagelayer, [class*="tracemoving"]';

/** @param {import("./panel.js").Panel} panel @param {number} step @returns {{text: string, weight: number}[]} */
function headingOf(panel, step) {
  const { board, choice, title, view } = panel;
  const { timeline } = board.spec;
  const followsStep = timeline && (!view.isTable || choice.series);
  const when = followsStep && (timeline.readouts?.[step] ?? `step ${step}`);
  // A scene says what is shown, such as "test rows". The panel can have one, and so can its whole board.
  return [
    { text: [title.textContent, choice.scene, when, board.scene].filter(Boolean).join(", "), weight: 700 },
    { text: panel.captionAt(step), weight: 400 },
  ];
}

/** In lines that fit across a slide. @param {{text: string, weight: number}} paragraph */
function wrapped({ text, weight }) {
  const fits = (line) => widthOf(line, `${weight} ${SLIDE_TEXT}px ${FONT}`) <= SLIDE.width - 2 * INDENT;
  const pieces = text.split(/(?<= )/).flatMap((word) => (fits(word) ? word : [...word]));
  const lines = [""];
  for (const piece of pieces) {
    if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => ({ text: line, weight }));
}

/** A panel drawn again out of sight, at another size. */
class Copy {
  /**
   * @param {import("./panel.js").Panel} panel @param {typeof SLIDE} box @param {number} size of its text
   * @param {number} ratio of pixels @param {number} lines of heading to leave room for
   */
  constructor(panel, box, size, ratio, lines = 2) {
    this.top = lines * LINE + 8;
    this.panel = panel;
    this.box = box;
    this.view = panel.view;
    this.height = box.height - this.top;
    this.look = { ...panel.stage.look, font: FONT, size, ratio };
    if (!panel.view.plot) return;
    const style = `position: fixed; left: -9999px; top: 0; width: ${box.width}px; height: ${this.height}px`;
    this.host = document.body.appendChild(element("div", { style }));
    this.view = new panel.view.constructor(this.host);
    const layout = structuredClone(panel.choice.figure.layout);
    layout.legend.maxheight = this.height;
    // On the screen, a neighbouring panel may have the legend. Alone on a slide, this one needs its own.
    const isAlone = box === SLIDE;
    if (isAlone && panel.kind !== "matrix") layout.showlegend = true;
    if (panel.view.zoom) [layout.xaxis.range, layout.yaxis.range] = structuredClone(panel.view.zoom);
    const figure = { ...panel.choice.figure, layout };
    this.view.load({ ...panel.choice, figure }, { ...panel.stage, look: this.look });
  }

  /** @param {number} step @returns {Promise<Node[]>} */
  async shapes(step) {
    await this.view.draw(step);
    if (!this.host) return this.view.shapes(this.box.width, this.height, this.look.size);
    const options = { format: "svg", width: this.box.width, height: this.height, imageDataOnly: true };
    const text = await Plotly.toImage(this.view.plot, options);
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    svg.querySelector(":scope > rect")?.remove();
    return [...svg.children];
  }

  /** @param {Node[]} shapes @param {...Node} others the background and the heading */
  svg(shapes, ...others) {
    const { width, height } = this.box;
    const text = { "font-family": FONT, "font-size": this.look.size, fill: this.look.ink };
    const body = shape("g", { transform: `translate(0 ${this.top})` }, ...shapes);
    return shape("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...text }, ...others, body);
  }

  destroy() {
    if (!this.host) return;
    this.view.destroy();
    this.host.remove();
  }
}

/** @param {SVGElement} svg */
const fileOf = (svg) => new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });

/** @param {SVGElement} svg @param {number} scale @returns {Promise<HTMLCanvasElement>} */
async function raster(svg, scale) {
  const image = element("img", { src: URL.createObjectURL(fileOf(svg)) });
  await image.decode();
  const canvas = element("canvas", { width: scale * image.width, height: scale * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas;
}

/** @param {import("./panel.js").Panel} panel @returns {Promise<SVGElement>} */
async function still(panel) {
  const { step } = panel.stage.board.transport;
  const lines = headingOf(panel, step).flatMap(wrapped);
  const copy = new Copy(panel, SLIDE, SLIDE_TEXT, 2, lines.length);
  try {
    return copy.svg(
      await copy.shapes(step),
      shape("rect", { ...SLIDE, fill: copy.look.paper }),
      ...lines.map(({ text, weight }, n) =>
        shape("text", { x: INDENT, y: LINE * (n + 1), "font-weight": weight }, text),
      ),
    );
  } finally {
    copy.destroy();
  }
}

/** As on the screen: the canvas paints what moves, under one picture of the rest. @param {Copy} copy */
async function painterOf(copy) {
  const { box, view, look } = copy;
  const overlay = copy.svg(await copy.shapes(0));
  const follows = view.spec?.series || view.spec?.movers;
  // Where colours are scaled to each step, one step's colour bar would be wrong for the others.
  const leftOut = view.spec?.peak === undefined ? MOVING : `${MOVING}, .colorbar`;
  if (follows) for (const layer of overlay.querySelectorAll(leftOut)) layer.remove();
  const front = await raster(overlay, 1);
  return async (context, step) => {
    if (copy.host) {
      view.paint(step);
      const corner = [box.x + view.xaxis._offset, box.y + copy.top + view.yaxis._offset];
      context.drawImage(view.canvas, ...corner, view.width, view.height);
    }
    context.drawImage(copy.host ? front : await raster(copy.svg(await copy.shapes(step)), 1), box.x, box.y);
    headingOf(copy.panel, step).forEach(({ text, weight }, n) => {
      context.fillStyle = look.ink;
      context.font = `${weight} ${look.size}px ${FONT}`;
      context.fillText(text, box.x + INDENT, box.y + LINE * (n + 1), box.width - 16);
    });
  };
}

/** Where each panel goes in a film: as on the screen. @param {import("./panel.js").Panel[]} panels */
function boxesOf(panels) {
  if (panels.length === 1) return [SLIDE];
  const all = panels[0].node.parentNode.getBoundingClientRect();
  const across = FILM_WIDTH / all.width;
  const down = (FILM_WIDTH * 9) / 16 / all.height;
  return panels.map(({ node }) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    const scaled = [(x - all.x) * across, (y - all.y) * down, width * across, height * down].map(Math.floor);
    return Object.fromEntries(Object.keys(SLIDE).map((key, n) => [key, scaled[n]]));
  });
}

/** @param {import("./panel.js").Panel[]} panels @returns {Promise<Blob>} */
async function film(panels) {
  const { board, look } = panels[0].stage;
  const isAlone = panels.length === 1;
  const copies = boxesOf(panels).map((box, n) => new Copy(panels[n], box, isAlone ? SLIDE_TEXT : 14, 1));
  const { width, height } = isAlone ? SLIDE : { width: FILM_WIDTH, height: (FILM_WIDTH * 9) / 16 };
  const context = element("canvas", { width, height }).getContext("2d");
  const frames = [];
  const { last } = board.transport;
  try {
    const painters = await Promise.all(copies.map(painterOf));
    const count = Math.min(last + 1, MOST_FRAMES);
    for (let frame = 0; frame < count; frame++) {
      context.fillStyle = look.paper;
      context.fillRect(0, 0, width, height);
      for (const paint of painters) await paint(context, Math.round((frame * last) / (count - 1 || 1)));
      frames.push(context.canvas.toDataURL().split(",")[1]);
      await new Promise((resume) => setTimeout(resume));
    }
  } finally {
    for (const copy of copies) copy.destroy();
    board.redraw();
  }
  return board.animator(frames);
}

/** @param {import("./panel.js").Panel} panel @returns {[string, string, () => Promise<Blob>][]} */
function offers(panel) {
  const { board } = panel.stage;
  const name = panel.title.textContent.replace(/[^\p{L}\p{N}=.]+/gu, " ").trim();
  const png = async () => {
    const canvas = await raster(await still(panel), SHARPNESS);
    return new Promise((resolve) => canvas.toBlob(resolve));
  };
  const seen = board.panels.filter(({ node, host }) => host.clientWidth && !node.matches(".sl-covered"));
  const files = [
    ["PNG", `${name}.png`, png],
    ["SVG", `${name}.svg`, async () => fileOf(await still(panel))],
  ];
  // The host's `animator` joins frames into a GIF. A notebook has none.
  if (board.animator && board.spec.timeline) {
    files.push(["GIF of the run", `${name}.gif`, () => film([panel])]);
    if (seen.length > 1) files.push(["GIF of all panels", "run.gif", () => film(seen)]);
  }
  return files;
}

/** @param {import("./panel.js").Panel} panel */
export function saveMenu(panel) {
  const menu = element("div", { class: "sl-menu" });
  const item = ([label, name, make]) => {
    const onclick = async () => {
      menu.replaceChildren(element("span", { role: "status" }, "Saving…"));
      try {
        saveFile(name, await make());
        menu.replaceChildren();
      } catch (error) {
        menu.replaceChildren(element("span", { role: "alert" }, `Not saved: ${error.message}`));
      }
    };
    return element("button", { type: "button", onclick }, label);
  };
  const toggle = () => menu.replaceChildren(...(menu.firstChild ? [] : offers(panel).map(item)));
  const node = element(
    "div",
    { class: "sl-save" },
    menu,
    iconButton("Save", "Save for a slide", toggle, "Save for a slide"),
  );
  node.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget && !node.contains(relatedTarget) && menu.querySelector("button"))
      menu.replaceChildren();
  });
  return node;
}
