// The blocks that take input: one function for each kind of setting, and the text box.

import { Slider } from "player/dragging/slider.js";
import { element, setText } from "player/page/dom.js";
import { setExplained } from "player/page/glossary.js";
import { keepTyped } from "player/page/store.js";

/**
 * @typedef {{node: HTMLElement, show: (spec: any) => void}} Widget
 * @typedef {{tell: (...event: any[]) => void, isLive: boolean, isLatest: boolean}} Page
 * @typedef {{input: HTMLElement, showValue: (spec: any) => void, beside?: Node}} Field
 */

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** A button that shows its help at a tap, since a phone has no hover. @param {any} spec @returns {Node[]} */
export function helpFor({ help, label }) {
  if (!help) return [];
  const text = element("p", { class: "help sl-note", hidden: "" }, help);
  const onclick = () => button.setAttribute("aria-expanded", !text.toggleAttribute("hidden"));
  const facts = { type: "button", class: "ask", title: help, "aria-label": `Help for ${label}` };
  const button = element("button", { ...facts, "aria-expanded": false, onclick }, "?");
  return [button, text];
}

/** @param {(spec: any, change: (value: any) => void) => Field} make @returns {(spec: any, page: Page) => Widget} */
function labelled(make) {
  return (spec, page) => {
    const { input, showValue, beside } = make(spec, (value) => page.tell("block", spec.key, value));
    const label = element("span", { class: "label" });
    const [ask, help] = spec.isLabelled ? helpFor(spec) : [];
    const parts = [spec.isLabelled && label, ask, beside, input, help].filter(Boolean);
    const node = element("fieldset", { class: `control ${spec.kind}`, "data-key": spec.key }, ...parts);
    if (!spec.isLabelled) node.title = spec.help;
    if (spec.kind === "switch") label.addEventListener("click", () => input.click());
    let isNew = true;
    const show = (latest) => {
      setExplained(label, latest.label, latest.terms);
      input.setAttribute("aria-label", latest.label);
      node.disabled = !page.isLive;
      // Python has not yet heard of the latest move, and must not take the control back from the finger.
      if (page.isLatest || isNew) showValue(latest);
      isNew = false;
    };
    return { node, show };
  };
}

/** @param {boolean} takesSeveral */
function choices(takesSeveral) {
  return labelled((spec, change) => {
    const type = takesSeveral ? "checkbox" : "radio";
    const inputs = spec.values.map(() => element("input", { type, name: spec.key }));
    const labels = inputs.map((input, n) => element("label", {}, input, element("span", {}, spec.titles[n])));
    let chosen = [];
    const onchange = ({ target }) => {
      const value = spec.values[inputs.indexOf(target)];
      // In the order in which they were chosen, which for features is that of the axes.
      chosen = target.checked ? [...chosen, value] : chosen.filter((other) => other !== value);
      change(takesSeveral ? chosen : value);
    };
    const showValue = ({ value, most }) => {
      chosen = takesSeveral ? value : [value];
      inputs.forEach((input, n) => {
        input.checked = chosen.includes(spec.values[n]);
        input.disabled =
          takesSeveral && !input.checked && chosen.length >= (most ?? Number.POSITIVE_INFINITY);
      });
    };
    const role = takesSeveral ? "group" : "radiogroup";
    return { input: element("div", { class: "choices", role, onchange }, ...labels), showValue };
  });
}

/** @type {Record<string, (spec: any, page: Page) => Widget>} */
export const CONTROLS = {
  buttons: choices(false),
  several: choices(true),
  toggles: choices(true),
  menu: labelled((spec, change) => {
    const options = spec.titles.map((title) => element("option", {}, title));
    const input = element("select", { onchange: () => change(spec.values[input.selectedIndex]) }, ...options);
    const showValue = ({ value }) => {
      input.selectedIndex = spec.values.findIndex((other) => same(other, value));
    };
    return { input, showValue };
  }),
  switch: labelled((_, change) => {
    const input = element("input", {
      type: "checkbox",
      role: "switch",
      onchange: () => change(input.checked),
    });
    return { input, showValue: ({ value }) => Object.assign(input, { checked: value }) };
  }),
  box: labelled((spec, change) => {
    let shown;
    const onchange = () => {
      if (input.reportValidity()) change(input.valueAsNumber);
      else input.value = shown;
    };
    const input = element("input", {
      type: "number",
      required: "",
      step: spec.isWhole ? 1 : "any",
      onchange,
    });
    const showValue = ({ value, least, most }) => {
      input.min = least;
      input.max = most;
      if (value !== shown || document.activeElement !== input) input.value = value;
      shown = value;
    };
    return { input, showValue };
  }),
  slider: labelled((first, change) => {
    if (first.previews) {
      const slider = new Slider(change);
      return { input: slider.input, showValue: (spec) => slider.show(spec), beside: slider.readout };
    }
    let spec = first;
    const input = element("input", { type: "range" });
    const beside = element("b");
    const read = () => {
      setText(beside, spec.titles[input.value]);
      input.setAttribute("aria-valuetext", spec.titles[input.value]);
    };
    input.addEventListener("input", () => {
      read();
      change(spec.values[input.value]);
    });
    const showValue = (latest) => {
      spec = latest;
      input.max = spec.values.length - 1;
      input.value = spec.values.indexOf(spec.value);
      read();
    };
    return { input, showValue, beside };
  }),
  textBox: labelled((spec, change) => {
    let known;
    let { entry } = spec;
    const send = () => {
      if (input.value !== known) change(input.value);
      known = input.value;
    };
    const onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key !== "Enter" || !(ctrlKey || metaKey || spec.lines === 1)) return;
      send();
      input.closest(".form")?.querySelector(".button")?.click();
    };
    const facts = {
      placeholder: spec.placeholder,
      autocapitalize: "off",
      spellcheck: false,
      onchange: send,
      onkeydown,
    };
    const input =
      spec.lines > 1
        ? element("textarea", { ...facts, rows: spec.lines, wrap: spec.wraps ? "soft" : "off" })
        : element("input", facts);
    if (entry) input.addEventListener("input", () => keepTyped(entry, input.value));
    if (spec.isLive) input.addEventListener("input", send);
    if (spec.maxLength) input.maxLength = spec.maxLength;
    const showValue = (latest) => {
      ({ entry } = latest);
      const isBeingTyped = known !== undefined && input.value !== known;
      if (isBeingTyped) return;
      input.value = latest.text.trim() && latest.text;
      known = input.value;
    };
    return { input, showValue };
  }),
};
