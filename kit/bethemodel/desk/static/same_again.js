// The list of earlier replies under "Same again".
import { loadFragment } from "./folds.js";

/** Make a composer's list work. `fillFrom({source, number})` adds the chosen reply to the draft. */
export function enableSameAgain(composer, act, fillFrom) {
  const list = composer.querySelector("[data-earlier-replies]");
  const openButton = composer.querySelector("[data-same-again]");
  if (!openButton) return;

  function setOpen(open) {
    list.hidden = !open;
    openButton.setAttribute("aria-expanded", open);
  }

  openButton.addEventListener("click", async () => {
    setOpen(list.hidden);
    if (list.hidden) return;
    await loadFragment(list, act);
    if (document.activeElement === openButton) list.querySelector("button")?.focus();
  });
  list.addEventListener("click", (event) => {
    const choice = event.target.closest("[data-source]");
    if (!choice) return;
    setOpen(false);
    fillFrom({ source: choice.dataset.source, number: Number(choice.dataset.number) });
  });
  list.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      setOpen(false);
      openButton.focus();
    }
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      (event.key === "ArrowDown" ? event.target.nextElementSibling : event.target.previousElementSibling)?.focus();
    }
  });
}
