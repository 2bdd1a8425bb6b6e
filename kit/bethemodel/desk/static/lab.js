// What is particular to Jupyter's own front ends: their addresses, and where the desk's panel goes.
import { sleep } from "./dom.js";

const ATTACH_CHECK_INTERVAL_MS = 50;
const MAX_ATTACH_CHECKS = 1200;
const SAVE_DELAY_MS = 300;
const NARROW_WINDOW_PX = 1600;

function pageConfig() {
  return JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
}

/** Return the path under which Jupyter is served, or undefined in another host, such as an editor. */
export function jupyterBaseUrl() {
  return pageConfig().baseUrl;
}

/** Return the header that Jupyter's proxy wants with a POST. */
export function xsrfHeader() {
  const cookie = document.cookie.match(/(?:^|; )_xsrf=(?<value>[^;]*)/);
  return cookie ? { "X-XSRFToken": cookie.groups.value } : {};
}

/** If this view of the widget is the one in the side panel, put the panel in its place and save the notebook. */
export async function arrangePanel(model, el, desk) {
  const notebookContext = model.widget_manager.context;
  if (!model.get("panel") || !notebookContext) return;
  const isNotebook7 = pageConfig().notebookPage === "notebooks";
  const isInSidecar = () => el.closest(".jupyterlab-sidecar");
  // A view is rendered before it is attached, and a busy machine can take seconds over that.
  const isPlaced = () => el.isConnected || (isNotebook7 && isInSidecar());
  for (let checks = 0; checks < MAX_ATTACH_CHECKS && !isPlaced(); checks++) await sleep(ATTACH_CHECK_INTERVAL_MS);
  if (!isInSidecar()) return;
  if (isNotebook7) placeInNotebook7(desk);
  else await placeInJupyterLab(model, el, desk);
  // A widget cannot come back after a reload while a cell blocks. The start cell's link can, if it has been saved.
  await sleep(SAVE_DELAY_MS);
  if (notebookContext.model.dirty && notebookContext.contentsModel?.writable) await notebookContext.save();
}

/** Give the desk half of the page. Notebook 7 has room for one document, and silently drops a panel beside it. */
function placeInNotebook7(desk) {
  const page = document.getElementById("main");
  const setPageWidth = (width) => {
    page.style.width = width;
    dispatchEvent(new Event("resize"));
  };
  document.querySelector(".btm-half")?.remove();
  desk.root.classList.add("btm-half");
  document.body.append(desk.root);
  setPageWidth("50%");
  desk.onClose = () => {
    desk.root.remove();
    if (!document.querySelector(".btm-half")) setPageWidth("");
  };
}

/** Find JupyterLab's objects for the panel and the notebook, and arrange the two side by side. */
async function placeInJupyterLab(model, el, desk) {
  // A rule with :has() would do, but the browser would test it again at every change inside the desk.
  for (let wrapper = el; !wrapper.matches(".jupyterlab-sidecar"); wrapper = wrapper.parentElement) {
    wrapper.classList.add("btm-wrapper");
  }
  const manager = model.widget_manager;
  const sidecar = await manager.get_model(model.get("panel"));
  const views = await Promise.all(Object.values(sidecar.views));
  const panel = views.map((view) => view._outputView).find((output) => output?.node.contains(el));
  if (!panel?.parent?.widgets) return;
  const dock = panel.parent;
  let shell = dock;
  while (shell.parent) shell = shell.parent;
  const notebook = [...dock.widgets()].find((widget) => widget.context === manager.context);
  groupWithOtherDesks(shell, dock, panel, notebook);
  showWithItsNotebook(shell, dock, panel, notebook);
  // The sidecar takes the focus as it opens. Give it back, so that Shift+Enter goes on to the next cell.
  shell.activateById(notebook.id);
  desk.setTerminalOpener(terminalOpener(shell, dock, notebook));
}

/** Keep all notebooks' desks as tabs of one panel, and close those that are left over. */
function groupWithOtherDesks(shell, dock, panel, notebook) {
  const otherDesks = [...dock.widgets()].filter((widget) => widget.deskOf && widget !== panel);
  panel.deskOf = notebook;
  if (otherDesks.length) dock.addWidget(panel, { mode: "tab-after", ref: otherDesks[0] });
  else if (innerWidth < NARROW_WINDOW_PX) shell.collapseLeft();
  for (const other of otherDesks) {
    if (other.deskOf === notebook || other.deskOf.isDisposed) other.dispose();
  }
  const layout = dock.saveLayout();
  if (otherDesks.length && layout.main.sizes?.length === 2) {
    layout.main.sizes = [0.5, 0.5]; // the panel took its width from the notebook before it became a tab
    dock.restoreLayout(layout);
  }
}

/** Bring a desk to the front now, and whenever its notebook becomes the current one, unless that would hide it. */
function showWithItsNotebook(shell, dock, panel, notebook) {
  dock.selectWidget(panel);
  const hasBoth = (tabBar) => tabBar.titles.includes(panel.title) && tabBar.titles.includes(notebook.title);
  const onCurrentChanged = (_shell, { newValue }) => {
    const shareTabBar = [...dock.tabBars()].some(hasBoth);
    if (newValue === notebook && panel.parent && !shareTabBar) dock.selectWidget(panel);
  };
  shell.currentChanged.connect(onCurrentChanged, panel);
}

/** Return a function that opens a terminal in a tab beside the notebook's, or null if terminals are off. */
function terminalOpener(shell, dock, notebook) {
  const commands = [...shell.widgets("menu")].find((widget) => widget.menus)?.menus[0]?.commands;
  if (!commands?.hasCommand("terminal:create-new")) return null;
  return async () => {
    const terminal = await commands.execute("terminal:create-new");
    if (notebook.parent) dock.addWidget(terminal, { mode: "tab-after", ref: notebook }); // not over the desk
    shell.activateById(terminal.id);
  };
}
