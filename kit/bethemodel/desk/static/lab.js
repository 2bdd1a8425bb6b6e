// What is particular to Jupyter's own front ends.

const pageConfig = () => JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");

export function jupyterBase() {
  return pageConfig().baseUrl;
}

export function xsrfHeader() {
  const cookie = document.cookie.match(/(?:^|; )_xsrf=([^;]*)/);
  return cookie ? { "X-XSRFToken": cookie[1] } : {};
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export async function settleIn(model, el, desk) {
  const manager = model.widget_manager;
  if (!model.get("panel") || !manager.context) return;
  const inNotebook7 = pageConfig().notebookPage === "notebooks";
  const inSidecar = () => el.closest(".jupyterlab-sidecar");
  // A view is drawn before it is attached, and a busy machine can take seconds over that.
  for (let tries = 0; !el.isConnected && !(inNotebook7 && inSidecar()) && tries < 1200; tries++) await pause(50);
  if (!inSidecar()) return;
  if (inNotebook7) takeHalfOfThePage(desk);
  else await joinTheDock(model, el, desk);
  // A widget cannot come back after a reload while a cell blocks. The start cell's link can, if it has been saved.
  await pause(300);
  if (manager.context.model.dirty && manager.context.contentsModel?.writable) await manager.context.save();
}

// Notebook 7 has room for one document, and silently drops a panel that asks to be beside it.
function takeHalfOfThePage(desk) {
  const page = document.getElementById("main");
  const setWidth = (width) => {
    page.style.width = width;
    dispatchEvent(new Event("resize"));
  };
  document.querySelector(".btm-half")?.remove();
  desk.root.classList.add("btm-half");
  document.body.append(desk.root);
  setWidth("50%");
  desk.onClose = () => {
    desk.root.remove();
    if (!document.querySelector(".btm-half")) setWidth("");
  };
}

async function joinTheDock(model, el, desk) {
  // A rule with :has() would do, but the browser would test it again at every change inside the desk.
  for (let up = el; !up.matches(".jupyterlab-sidecar"); up = up.parentElement) up.classList.add("btm-holder");
  const manager = model.widget_manager;
  const sidecar = await manager.get_model(model.get("panel"));
  const views = await Promise.all(Object.values(sidecar.views));
  const panel = views.map((view) => view._outputView).find((output) => output?.node.contains(el));
  if (!panel?.parent?.widgets) return;
  const dock = panel.parent;
  let shell = dock;
  while (shell.parent) shell = shell.parent;
  const notebook = [...dock.widgets()].find((widget) => widget.context === manager.context);
  arrange(shell, dock, panel, notebook);
  desk.offerTerminal(terminalOpener(shell, dock, notebook));
}

// Each notebook has its own desk. Keep them as tabs of one panel, with the current notebook's in front.
function arrange(shell, dock, panel, notebook) {
  const others = [...dock.widgets()].filter((widget) => widget.deskOf && widget !== panel);
  panel.deskOf = notebook;
  if (others.length) dock.addWidget(panel, { mode: "tab-after", ref: others[0] });
  else if (innerWidth < 1600) shell.collapseLeft();
  for (const stale of others) if (stale.deskOf === notebook || stale.deskOf.isDisposed) stale.dispose();
  const layout = dock.saveLayout();
  if (others.length && layout.main.sizes?.length === 2) {
    layout.main.sizes = [0.5, 0.5]; // the panel took its width from the notebook before it became a tab
    dock.restoreLayout(layout);
  }
  dock.selectWidget(panel);
  const follow = (_, { newValue }) => {
    const together = [...dock.tabBars()].some((bar) => [panel, notebook].every((w) => bar.titles.includes(w.title)));
    if (newValue === notebook && panel.parent && !together) dock.selectWidget(panel);
  };
  shell.currentChanged.connect(follow, panel);
  // The sidecar takes the focus as it opens. Give it back, so that Shift+Enter goes on to the next cell.
  shell.activateById(notebook.id);
}

// The terminal becomes a tab beside the notebook's, so that it does not cover the desk.
function terminalOpener(shell, dock, notebook) {
  const commands = [...shell.widgets("menu")].find((widget) => widget.menus)?.menus[0]?.commands;
  if (!commands?.hasCommand("terminal:create-new")) return null;
  return async () => {
    const terminal = await commands.execute("terminal:create-new");
    if (notebook.parent) dock.addWidget(terminal, { mode: "tab-after", ref: notebook });
    shell.activateById(terminal.id);
  };
}
