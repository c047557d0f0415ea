// Whose key is it? A control reached with the keyboard gets its keys. On one that was used with the
// mouse the focus merely lingers, and the keys still drive the player.

const TYPING =
  "textarea, [contenteditable], [role=listbox], [role=menu], [aria-expanded=true][role=combobox], [data-testid=stDataFrame], input:not([type=range], [type=checkbox], [type=radio], [role=combobox])";
const SLIDING = "select, [type=range], [role=slider], [role=combobox], [role=radiogroup], [role=tablist]";

/** @type {Element | null} */
let lingering = null;

addEventListener(
  "pointerup",
  () => {
    // A label or a menu's option passes the focus on after the click.
    const note = () => {
      lingering = document.activeElement;
    };
    note();
    setTimeout(note);
  },
  true,
);
addEventListener(
  "keydown",
  (event) => {
    if (event.key === "Tab") lingering = null;
  },
  true,
);

/** Is the key for whatever has the focus? @param {KeyboardEvent} event @param {HTMLElement} [ownSlider] */
export function belongsToControl({ target, key }, ownSlider) {
  if (target === ownSlider || !target.closest) return false;
  // A clicker has no other keys with which to leave the box.
  if (key.startsWith("Page") && target.matches("[type=number], [role=spinbutton]")) return false;
  if (target.closest(TYPING)) return true;
  if (key === "Escape") return Boolean(target.closest("[role=dialog]"));
  if (target === lingering || key.startsWith("Page")) return false;
  if (target.matches("[role=combobox]")) return true;
  return key === " "
    ? target.matches("button, summary, select, [type=checkbox]")
    : Boolean(target.closest(SLIDING));
}
