// Folded parts are fetched when they are opened. An element names its content in data-view or data-more.
// One marked data-fresh is fetched again each time.

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

export async function fill(holder, act) {
  if (!holder.dataset.view || (holder.dataset.filled && !("fresh" in holder.dataset))) return;
  const target = holder.querySelector("[data-fill]");
  holder.dataset.filled = "true";
  try {
    target.replaceChildren(parse(await act("fragment", { view: JSON.parse(holder.dataset.view) })));
  } catch (error) {
    delete holder.dataset.filled;
    target.textContent = error.message;
  }
}

async function showMore(button, act) {
  button.disabled = true;
  try {
    const more = parse(await act("fragment", { view: JSON.parse(button.dataset.more) }));
    button.closest("[tabindex]")?.focus({ preventScroll: true });
    button.replaceWith(more);
  } catch (error) {
    button.disabled = false;
    button.textContent = error.message;
  }
}

function showTab(button, act) {
  for (const other of button.parentElement.children) other.setAttribute("aria-pressed", other === button);
  const tabs = button.closest("[data-tabs]");
  for (const panel of tabs.querySelectorAll("[data-panel]")) {
    if (panel.parentElement.closest("[data-tabs]") !== tabs) continue;
    panel.hidden = panel.dataset.panel !== button.dataset.tab;
    if (!panel.hidden) fill(panel, act);
  }
}

export function enableFolds(root, act) {
  root.addEventListener("toggle", (event) => event.target.open && fill(event.target, act), true);
  root.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button?.dataset.more) showMore(button, act);
    if (button?.dataset.tab) showTab(button, act);
  });
}
