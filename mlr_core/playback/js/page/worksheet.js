// An exercise's blank cells. The browser holds what is typed, so that Tab never waits for the server.

import { keepTyped } from "./store.js";

const SIGNS = {
  right: "✓ right",
  carried: "✓ follows from your earlier mistake",
  wrong: "✗ wrong",
  unreadable: "? not a number",
};
// Milliseconds from a key until Python hears of it.
const PAUSE = 300;

/**
 * @typedef {object} State what `screens/practice/page.py` says of the sheet
 * @property {any} sheet which sheet this is
 * @property {string} html
 * @property {Record<string, {key: string, time: number, value: string, checked: string}>} cells
 * @property {{marks: Record<string, string>, remarks: Record<string, string>, summary: string}} marking
 * @property {string | null} heard the id of the last message that Python has acted on
 */

export class Worksheet {
  /** @param {State} state @param {(message: any) => void} send */
  constructor(state, send) {
    this.state = state;
    this.send = send;
    // Every message repeats what Python has not confirmed, because a host may pass on only the last one.
    this.unconfirmed = { typed: {}, checked: {} };
    this.root = Object.assign(document.createElement("form"), { className: "sl-worksheet" });
    // No user's text is in it.
    this.root.innerHTML = `${state.html}<div class="sl-actions"><button>Check</button>
      <button type="button">Worked solution</button><span role="status"></span></div><ul></ul>`;
    this.inputs = [...this.root.querySelectorAll("input")];
    this.root.addEventListener("input", ({ target: { name, value } }) => {
      this.unconfirmed.typed[name] = value;
      keepTyped(this.state.cells[name], value);
      this.timer ??= setTimeout(() => this.report(), PAUSE);
      this.showMarks();
    });
    this.root.addEventListener("focusout", ({ relatedTarget }) => {
      if (this.timer && !this.root.contains(relatedTarget)) this.report();
    });
    this.root.addEventListener("submit", (event) => {
      event.preventDefault();
      this.wasChecked = true;
      // A cell that is blank here may be filled in work that has yet to load, so it is left alone.
      const known = this.inputs.filter(({ name, value }) => value || this.state.cells[name].checked);
      this.unconfirmed.checked = Object.fromEntries(known.map(({ name, value }) => [name, value]));
      this.report();
    });
    this.root.querySelector("[type=button]").addEventListener("click", () => this.report(true));
  }

  report(wantsSolution = false) {
    this.timer = clearTimeout(this.timer);
    this.lastSent = String(Math.random());
    const { sheet } = this.state;
    this.send({ id: this.lastSent, sheet, ...structuredClone(this.unconfirmed), wantsSolution });
  }

  /** @param {State} state */
  show(state) {
    this.state = state;
    if (state.heard === this.lastSent && !this.timer) this.unconfirmed = { typed: {}, checked: {} };
    for (const input of this.inputs) {
      const text = this.unconfirmed.typed[input.name] ?? state.cells[input.name].value;
      // Setting a value moves the caret.
      if (input.value !== text) input.value = text;
    }
    this.showMarks();
  }

  /** A mark stands only beside the text that earned it. */
  showMarks() {
    const { marking, cells } = this.state;
    const isEdited = ({ name, value }) => cells[name].checked !== value;
    for (const input of this.inputs) {
      const mark = (!isEdited(input) && marking.marks[input.name]) || "";
      input.parentNode.dataset.mark = mark;
      input.parentNode.dataset.sign = SIGNS[mark]?.[0] ?? "";
      input.title = SIGNS[mark] ?? "";
    }
    const hasMarks = this.wasChecked || Object.keys(marking.marks).length > 0;
    let status = hasMarks ? marking.summary : "";
    if (this.inputs.some(isEdited))
      status = "Your cells count, checked or not. Check, or Enter, shows which are right.";
    this.root.querySelector("[role=status]").textContent = status;
    const remarks = Object.entries(marking.remarks).map(([name, remark]) => {
      const textContent = `${this.root.querySelector(`[data-table=${name}] caption`).textContent} — ${remark}`;
      return Object.assign(document.createElement("li"), { textContent });
    });
    this.root.querySelector("ul").replaceChildren(...remarks);
  }
}
