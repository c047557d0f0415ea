// Keys and taps that press one of Streamlit's buttons, or must not.

/** @param {(event: KeyboardEvent) => boolean} belongsToControl */
export function listen(belongsToControl) {
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !belongsToControl(event))
      document.querySelector(".st-key-leave_presentation button")?.click();
  });
  // Enter in a box of one line, or Ctrl+Enter in any, presses its form's button once Streamlit has the text.
  const submit = ({ key, ctrlKey, metaKey, target }) => {
    const isSubmitting = key === "Enter" && (ctrlKey || metaKey || target.matches?.("input"));
    const group = isSubmitting && target.closest?.("[class*=st-key-typing_]");
    if (group) setTimeout(() => group.querySelector("[data-testid=stButton] button")?.click(), 50);
  };
  addEventListener("keydown", submit, true);
  // Streamlit closes a phone's sidebar at any tap outside. Where it lies below the page, both stay in use.
  document.body.addEventListener("mousedown", (event) => {
    const isBelow = getComputedStyle(document.documentElement).getPropertyValue("--sl-bottom-panel");
    if (isBelow && event.target.closest("[data-testid=stMain]")) event.stopPropagation();
  });
  // The result of an upload is reported at the top of the page, so the page scrolls there.
  const toTop = ({ target }) => {
    if (target.closest?.("[class*=st-key-table_file]"))
      document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  };
  for (const kind of ["change", "drop"]) addEventListener(kind, toTop, true);
  // On a phone the menu is in the sidebar, which would stay over the page that was chosen.
  addEventListener("click", ({ target }) => {
    if (target.closest?.("[data-testid=stSidebarNavLink]"))
      document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  });
}
