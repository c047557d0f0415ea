// An exercise's blank cells. The browser holds what is typed, so that Tab never waits for the server.

const SIGNS = {
  right: "✓ right",
  carried: "✓ follows from your earlier mistake",
  wrong: "✗ wrong",
  unreadable: "? not a number",
};
// Milliseconds after a key until Python hears of it, and can keep it.
const PAUSE = 300;

export class Worksheet {
  /** @param {{slot: string, html: string}} spec @param {(work: any) => void} send */
  constructor(spec, send) {
    Object.assign(this, { slot: spec.slot, send });
    this.root = Object.assign(document.createElement("form"), { className: "sl-worksheet" });
    // No user's text is in it.
    this.root.innerHTML = `${spec.html}<div class="sl-actions"><button>Check</button>
      <button type="button">Worked solution</button><span role="status"></span></div><ul></ul>`;
    this.inputs = [...this.root.querySelectorAll("input")];
    this.root.addEventListener("input", () => {
      this.isTouched = true;
      this.show(this.marked);
      this.timer ??= setTimeout(() => this.report(), PAUSE);
    });
    this.root.addEventListener("focusout", ({ relatedTarget }) => {
      if (this.timer && !this.root.contains(relatedTarget)) this.report();
    });
    this.root.addEventListener("submit", (event) => {
      event.preventDefault();
      Object.assign(this, { isTouched: true, checked: this.cells });
      this.report();
    });
    this.root.querySelector("[type=button]").addEventListener("click", () => this.report(true));
  }

  get cells() {
    return Object.fromEntries(this.inputs.map(({ name, value }) => [name, value]));
  }

  report(wantsSolution = false) {
    this.timer = clearTimeout(this.timer);
    this.send({ slot: this.slot, cells: this.cells, checked: this.checked, wantsSolution });
  }

  /** A mark stands only beside the text that earned it. @param {{marking: any, checked: any, cells: Record<string, string>}} marked */
  show(marked) {
    this.marked = marked;
    const { marking, checked, cells } = marked;
    // After a reload, what was typed comes back a moment later than the page.
    if (!this.isTouched) {
      this.checked = checked;
      for (const input of this.inputs) input.value = cells[input.name] ?? "";
    }
    const isEdited = ({ name, value }) => (checked?.[name] ?? "") !== value;
    for (const input of this.inputs) {
      const mark = (!isEdited(input) && marking?.marks[input.name]) || "";
      Object.assign(input.parentNode.dataset, { mark, sign: SIGNS[mark]?.[0] ?? "" });
      input.title = SIGNS[mark] ?? "";
    }
    const summary = this.inputs.some(isEdited)
      ? "Press Check, or Enter, to mark your changes."
      : marking?.summary;
    this.root.querySelector("[role=status]").textContent = summary ?? "";
    const remarks = Object.entries(marking?.remarks ?? {}).map(([name, remark]) => {
      const textContent = `${this.root.querySelector(`[data-table=${name}] caption`).textContent} — ${remark}`;
      return Object.assign(document.createElement("li"), { textContent });
    });
    this.root.querySelector("ul").replaceChildren(...remarks);
  }
}
