// The controls that `site/controls.py` describes.

import { element, setText } from "player/dom.js";

/**
 * @typedef {{key: string, kind: string, label: string, help: string, value: any, values: any[], titles: string[], least: number, most: number}} Spec
 * @typedef {{node: HTMLElement, show: (spec: Spec) => void}} Widget
 */

/** @param {Spec} spec @param {(value: any) => void} change @param {boolean} several @returns {Widget} */
function choices(spec, change, several) {
  const inputs = spec.values.map(() =>
    element("input", { type: several ? "checkbox" : "radio", name: spec.key }),
  );
  const labels = inputs.map((input, n) => element("label", {}, input, element("span", {}, spec.titles[n])));
  const onchange = () => {
    const chosen = spec.values.filter((_, n) => inputs[n].checked);
    change(several ? (chosen.length ? chosen : spec.value) : chosen[0]);
  };
  const row = element(
    "div",
    { class: "choices", role: several ? "group" : "radiogroup", "aria-label": spec.label, onchange },
    ...labels,
  );
  const show = ({ value }) => {
    spec.value = value;
    inputs.forEach(
      (input, n) => void Object.assign(input, { checked: [value].flat().includes(spec.values[n]) }),
    );
  };
  return { node: element("div", {}, element("span", {}, spec.label), row), show };
}

/** @param {Spec} spec @param {HTMLElement} input @param {Widget["show"]} show @param {...Node} rest @returns {Widget} */
function labelled(spec, input, show, ...rest) {
  input.setAttribute("aria-label", spec.label);
  return { node: element("label", {}, element("span", {}, spec.label), ...rest, input), show };
}

/** @type {Record<string, (spec: Spec, change: (value: any) => void) => Widget>} */
const WIDGETS = {
  buttons: (spec, change) => choices(spec, change, false),
  several: (spec, change) => choices(spec, change, true),
  button: (spec, change) => ({
    node: element("button", { type: "button", onclick: () => change(null) }, spec.label),
    show() {},
  }),
  menu(spec, change) {
    const options = spec.titles.map((title) => element("option", {}, title));
    const menu = element("select", { onchange: () => change(spec.values[menu.selectedIndex]) }, ...options);
    return labelled(spec, menu, ({ value }) =>
      Object.assign(menu, { selectedIndex: spec.values.indexOf(value) }),
    );
  },
  switch(spec, change) {
    const box = element("input", { type: "checkbox", role: "switch", onchange: () => change(box.checked) });
    return labelled(spec, box, ({ value }) => Object.assign(box, { checked: value }));
  },
  box(spec, change) {
    const onchange = () => change(box.reportValidity() ? box.valueAsNumber : spec.value);
    const box = element("input", { type: "number", required: "", min: spec.least, max: spec.most, onchange });
    return labelled(spec, box, ({ value }) => {
      spec.value = value;
      if (document.activeElement !== box || !box.validity.valid) box.value = value;
    });
  },
  slider(first, change) {
    let spec = first;
    const [slider, output] = [element("input", { type: "range" }), element("b")];
    const read = () => {
      setText(output, spec.titles[slider.value]);
      slider.setAttribute("aria-valuetext", spec.titles[slider.value]);
    };
    slider.addEventListener("input", () => read() || change(spec.values[slider.value]));
    const show = (latest) => {
      spec = latest;
      Object.assign(slider, { max: spec.values.length - 1, value: spec.values.indexOf(spec.value) });
      read();
    };
    return labelled(spec, slider, show, output);
  },
};

/** Change only what differs, so that a control under a finger stays in the page. @param {Element} parent @param {Element[]} nodes */
function arrange(parent, nodes) {
  for (const child of [...parent.children]) if (!nodes.includes(child)) child.remove();
  nodes.forEach((node, at) => {
    if (parent.children[at] !== node) parent.insertBefore(node, parent.children[at] ?? null);
  });
}

/** Groups of controls. A wide screen shows them all, and a phone the one that is chosen. */
export class Dock {
  /** @param {HTMLElement} root @param {(key: string, value: any) => void} change */
  constructor(root, change) {
    this.change = change;
    [this.tabs, this.body] = [element("div", { class: "tabs" }), element("div", { class: "sections" })];
    root.append(this.tabs, this.body);
    /** @type {Map<string, any>} */
    this.made = new Map();
  }

  /** @param {string} identity @param {() => any} make */
  reuse(identity, make) {
    if (!this.made.has(identity)) this.made.set(identity, make());
    return this.made.get(identity);
  }

  /** @param {Spec} spec */
  widget(spec) {
    const identity = JSON.stringify([spec.key, spec.kind !== "slider" && spec.titles]);
    const { node, show } = this.reuse(identity, () =>
      WIDGETS[spec.kind](spec, (value) => this.change(spec.key, value)),
    );
    Object.assign(node, { title: spec.help, className: `control ${spec.kind}` });
    show(spec);
    return node;
  }

  /** @param {Record<string, Spec[]>} groups */
  show(groups) {
    const names = Object.keys(groups);
    // A screen's own group comes first, and is chosen on arriving.
    if (!names.includes(this.chosen) || names[0] !== this.leading) this.chosen = names[0];
    this.leading = names[0];
    this.parts = names.map((name) =>
      this.reuse(name, () => ({
        name,
        tab: element("button", { type: "button", onclick: () => this.choose(name) }, name),
        heading: element("h2", {}, name),
        section: element("section", { "aria-label": name }),
      })),
    );
    for (const { name, heading, section } of this.parts)
      arrange(section, [heading, ...groups[name].map((spec) => this.widget(spec))]);
    arrange(
      this.tabs,
      this.parts.map(({ tab }) => tab),
    );
    arrange(
      this.body,
      this.parts.map(({ section }) => section),
    );
    this.choose(this.chosen);
  }

  /** @param {string} chosen */
  choose(chosen) {
    this.chosen = chosen;
    for (const { name, tab, section } of this.parts) {
      tab.setAttribute("aria-pressed", name === chosen);
      section.classList.toggle("chosen", name === chosen);
    }
  }
}
