// Folds, tabs and "Show more" buttons. What is in them is a fragment of HTML, which is fetched when they are opened.
// An element names its fragment in data-view or data-more. One marked data-fresh is fetched again each time.
import { parseHtml } from "./dom.js";

/** Fetch the fragment that an element names, and put it in the element's [data-fill], unless that has been done. */
export async function loadFragment(element, act) {
  const isUpToDate = element.dataset.filled && !("fresh" in element.dataset);
  if (!element.dataset.view || isUpToDate) return;
  const target = element.querySelector("[data-fill]");
  element.dataset.filled = "true";
  try {
    const html = await act("fragment", { view: JSON.parse(element.dataset.view) });
    target.replaceChildren(parseHtml(html));
  } catch (error) {
    delete element.dataset.filled;
    target.textContent = error.message;
  }
}

/** Replace a "Show more" button with the next page. */
async function showMore(button, act) {
  button.disabled = true;
  try {
    const html = await act("fragment", { view: JSON.parse(button.dataset.more) });
    button.closest("[tabindex]")?.focus({ preventScroll: true }); // or the focus would go with the button
    button.replaceWith(parseHtml(html));
  } catch (error) {
    button.disabled = false;
    button.textContent = error.message;
  }
}

function showTab(button, act) {
  for (const other of button.parentElement.children) other.setAttribute("aria-pressed", other === button);
  const tabs = button.closest("[data-tabs]");
  for (const panel of tabs.querySelectorAll("[data-panel]")) {
    const belongsToNestedTabs = panel.parentElement.closest("[data-tabs]") !== tabs;
    if (belongsToNestedTabs) continue;
    panel.hidden = panel.dataset.panel !== button.dataset.tab;
    if (!panel.hidden) loadFragment(panel, act);
  }
}

/** Make every fold, tab and "Show more" button under `root` work, including those that are added later. */
export function enableFolds(root, act) {
  const onToggle = ({ target }) => {
    if (target.open) loadFragment(target, act);
  };
  root.addEventListener("toggle", onToggle, { capture: true }); // this event does not bubble
  root.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button?.dataset.more) showMore(button, act);
    if (button?.dataset.tab) showTab(button, act);
  });
}
