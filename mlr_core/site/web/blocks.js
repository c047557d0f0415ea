// One function for each kind of block that `site/blocks.py` describes.

import { element, setText } from "player/page/dom.js";
import { CONTROLS, helpFor } from "./controls.js";
import { facts, inBase64, loadScript } from "./files.js";
import { worksWithoutPython } from "./recordings.js";

/** @typedef {import("./controls.js").Widget} Widget */

/** The widgets in each container, by their identity. @type {WeakMap<Element, Map<string, Widget>>} */
const drawn = new WeakMap();

/**
 * Changes only what differs, so that a control under a finger stays in the page.
 * @param {Element} parent @param {any[]} specs @param {any} page @param {number} [only] the one part that has changed
 */
export function drawInto(parent, specs, page, only) {
  const old = drawn.get(parent) ?? new Map();
  const widgets = new Map();
  const shown = [];
  specs.forEach((spec, at) => {
    if (!spec) return;
    const identity = JSON.stringify([
      spec.kind,
      spec.key ?? at,
      spec.layout,
      spec.isOpen,
      spec.kind !== "slider" && spec.titles,
    ]);
    widgets.set(identity, old.get(identity) ?? KINDS[spec.kind](spec, page));
    if (only === undefined || only === at) shown.push([widgets.get(identity), spec]);
  });
  drawn.set(parent, widgets);
  const nodes = [...widgets.values()].map(({ node }) => node);
  for (const child of [...parent.children]) if (!nodes.includes(child)) child.remove();
  nodes.forEach((node, at) => {
    if (parent.children[at] !== node) parent.insertBefore(node, parent.children[at] ?? null);
  });
  // Last, because a board must be on the page to learn its colours and its size.
  for (const [widget, spec] of shown) widget.show(spec);
}

/** A widget that is filled anew only when its spec has changed. @param {(node: HTMLElement, spec: any, page: any) => any} fill */
function plain(fill) {
  return (first, page) => {
    const node = element("div", { class: first.kind });
    let before;
    const show = (spec) => {
      const now = JSON.stringify([spec, page.isLive]);
      if (now !== before) page.waitFor(fill(node, spec, page));
      before = now;
    };
    return { node, show };
  };
}

/** @param {any} spec @param {any} page @param {string} event @returns {Widget} */
function button(spec, page, event) {
  const node = element("button", {
    type: "button",
    "data-key": spec.key,
    onclick: () => page.tell(event, spec.key),
  });
  const words = element("span", {}, element("span", { class: "label" }, spec.label));
  if (spec.image) node.append(element("img", { src: spec.image, alt: "" }));
  if (spec.note) words.append(element("small", {}, spec.note));
  node.append(words);
  const show = ({ label, help, weight = "secondary", isEnabled, image }) => {
    setText(words.firstChild, label);
    node.setAttribute("aria-label", label);
    node.title = help;
    node.className = `button ${weight} ${image ? "card" : ""}`;
    node.disabled = !isEnabled || !(page.isLive || worksWithoutPython(spec.key));
  };
  return { node, show };
}

/** @type {Record<string, (spec: any, page: any) => Widget>} */
const KINDS = {
  ...CONTROLS,
  markup: plain((node, { html, isAlert }) => {
    // Python has escaped users' text in it.
    node.innerHTML = html;
    node.role = isAlert ? "alert" : null;
  }),
  formula: plain(async (node, { text, isDisplay }) => {
    if (!window.temml && (isDisplay || text.includes("$"))) await loadScript(`${facts.runtime}/temml.min.js`);
    const math = (tex) => {
      const holder = element("span");
      temml.render(tex, holder, { displayMode: isDisplay, annotate: true, wrap: "=" });
      return holder;
    };
    node.replaceChildren(
      ...(isDisplay ? [math(text)] : text.split("$").map((part, n) => (n % 2 ? math(part) : part))),
    );
  }),
  code: plain((node, { text }, page) => {
    const whole = page.wholeLink(text);
    const onclick = async ({ target }) => {
      await navigator.clipboard.writeText(whole);
      target.textContent = "Copied";
    };
    const copy = element("button", { type: "button", class: "button", onclick }, "Copy");
    node.replaceChildren(element("code", {}, whole), navigator.clipboard ? copy : "");
  }),
  qr(first, page) {
    const node = element("img", { class: "sl-qr", alt: "QR code" });
    let { text } = first;
    const draw = async () => {
      await loadScript(`${facts.runtime}/qrcode.js`);
      const code = qrcode(0, "L");
      code.addData(page.wholeLink(text));
      code.make();
      node.src = code.createDataURL(8);
    };
    // Only once its dialog opens.
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && page.waitFor(draw())).observe(node);
    return { node, show: (spec) => ({ text } = spec) };
  },
  player(first, page) {
    const node = element("div", { class: `player ${first.grows ? "grows" : ""}` });
    const send = (event, value) => page.tell("block", `${first.key} ${event}`, value);
    return { node, show: ({ data }) => page.mounts.player(data, node, send) };
  },
  component({ key }, page) {
    const node = element("div", { class: "component" });
    return {
      node,
      show: ({ state }) => page.mounts[key](state, node, (value) => page.tell("block", key, value)),
    };
  },
  button: (spec, page) => button(spec, page, "block"),
  fileOut: (spec, page) => button(spec, page, "download"),
  fileIn(spec, page) {
    const send = async () => {
      const [file] = input.files;
      if (file) page.tell("file", spec.key, file.name, await inBase64(file, spec.megabytes));
      input.value = "";
    };
    const input = element("input", {
      type: "file",
      "aria-label": spec.label,
      onchange: () => page.waitFor(send()),
    });
    const chooser = element("label", { class: "button" }, spec.label, input);
    const node = element(
      "fieldset",
      { class: "control fileIn", "data-key": spec.key },
      chooser,
      ...helpFor(spec),
    );
    return { node, show: () => Object.assign(node, { disabled: !page.isLive }) };
  },
  group({ layout, name, title, leastWidth, mostColumns }, page) {
    const node = element("div", { "data-title": title, "data-name": name });
    node.style.setProperty("--least-width", `${leastWidth}px`);
    node.style.setProperty("--most-columns", mostColumns);
    const show = ({ parts, grows, shares, role }) => {
      node.dataset.role = role;
      node.className = `${layout} ${grows ? "grows" : ""}`;
      if (shares.length)
        node.style.setProperty("--shares", shares.map((share) => `minmax(0, ${share}fr)`).join(" "));
      drawInto(node, parts, page);
    };
    return { node, show };
  },
  fold({ label, isOpen }, page) {
    const inside = element("div", { class: "stack" });
    const node = element("details", { "data-title": label }, element("summary", {}, label), inside);
    node.open = isOpen;
    return { node, show: ({ parts }) => drawInto(inside, parts, page) };
  },
  dialog({ label, help, title, weight }, page) {
    const inside = element("div", { class: "stack" });
    const close = element(
      "button",
      { type: "button", class: "button", onclick: () => dialog.close() },
      "Close",
    );
    const heading = element("div", { class: "row" }, element("h2", {}, title || label), close);
    const onclick = ({ target }) => target === dialog && dialog.close();
    const dialog = element("dialog", { "aria-label": label, onclick }, element("div", {}, heading, inside));
    const facts = {
      type: "button",
      class: `button ${weight}`,
      title: help,
      onclick: () => dialog.showModal(),
    };
    const node = element("div", { class: "opener" }, element("button", facts, label), dialog);
    return { node, show: ({ parts }) => drawInto(inside, parts, page) };
  },
  slow(_, page) {
    const node = element("div", { class: "stack" });
    return { node, show: ({ key }) => page.slowPlaces.set(key, node) };
  },
};
