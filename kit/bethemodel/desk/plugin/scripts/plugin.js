// The JupyterLab plugin. It shows the current notebook's desk in one panel, and brings that desk back after a reload.
// It has no words and no view of its own: those come from the kernel, and widget.py is the other half.
import { jupyter, loadJupyter } from "./jupyter.js";
import { DeskPanel } from "./panel.js";
import { followRunningCells } from "./running_cells.js";

const SHORTCUT_TYPE = "application/vnd.bethemodel.desk+json";
const RANK_BEFORE_WIDGETS = -100;

/** Render the start cell's output as a button that opens the panel. Without this plugin, it is the desk itself. */
function shortcutRenderer(panel) {
  const renderer = new jupyter.Widget();
  renderer.renderModel = async (model) => {
    const button = document.createElement("button");
    button.className = "jp-mod-styled jp-mod-reject";
    button.textContent = model.data[SHORTCUT_TYPE].label;
    button.addEventListener("click", () => panel.open());
    renderer.node.replaceChildren(button);
  };
  return renderer;
}

function activate(app, notebooks, rendermime) {
  const panel = new DeskPanel(app, notebooks);
  const follow = (notebook) => {
    panel.follow(notebook);
    followRunningCells(app, notebook);
  };
  notebooks.forEach(follow);
  notebooks.widgetAdded.connect((_tracker, notebook) => follow(notebook));
  const factory = { safe: true, mimeTypes: [SHORTCUT_TYPE], createRenderer: () => shortcutRenderer(panel) };
  rendermime.addFactory(factory, RANK_BEFORE_WIDGETS);
}

export async function makePlugin(sharedScope) {
  await loadJupyter(sharedScope);
  return {
    id: "bethemodel:panel",
    description: "Shows the current notebook's desk beside it.",
    autoStart: true,
    requires: [jupyter.INotebookTracker, jupyter.IRenderMimeRegistry],
    activate,
  };
}
