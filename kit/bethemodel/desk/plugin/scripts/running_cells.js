// Keeps a cell's output coming after a reload. Jupyter forgets which cell a running request belongs to, so a learner
// would answer at the desk and never see what the agent did next.
import { jupyter } from "./jupyter.js";
import { connections } from "./panel.js";
import { KernelStorage } from "./storage.js";

const OUTPUT_TYPES = ["stream", "display_data", "execute_result", "error"];

/** For each kernel, the cell's id for each request that has not finished, by the request's id. */
const unfinished = new KernelStorage("running-cells");

function findCell(notebook, cellId) {
  return notebook.content.widgets.find((cell) => cell.model.id === cellId && cell.model.type === "code")?.model;
}

/** Note each cell that this page runs, and show the output of those that an earlier page left running. */
export function followRunningCells(app, notebook) {
  const session = notebook.sessionContext;
  let adopted = {}; // the earlier page's part of `unfinished`

  function onMessage(kernel, { msg: message, direction }) {
    const type = message.header.msg_type;
    const requestId = message.parent_header.msg_id;
    const cell = findCell(notebook, adopted[requestId]);
    if (direction === "send" && type === "execute_request" && message.metadata.cellId) {
      unfinished.set(kernel.id, { ...unfinished.get(kernel.id), [message.header.msg_id]: message.metadata.cellId });
    } else if (OUTPUT_TYPES.includes(type)) {
      cell?.outputs.add({ ...message.content, output_type: type });
    } else if (message.content.execution_state === "idle" && message.parent_header.msg_type === "execute_request") {
      const { [requestId]: _finished, ...others } = unfinished.get(kernel.id) ?? {};
      unfinished.set(kernel.id, Object.keys(others).length ? others : undefined);
      if (cell) cell.executionState = "idle";
    }
  }

  async function onKernel(kernel) {
    if (!kernel) return;
    kernel.anyMessage.connect(onMessage);
    const leftRunning = unfinished.get(kernel.id);
    if (!leftRunning || !connections.get(kernel.id)) return;
    adopted = leftRunning;
    const { execution_state } = await jupyter.KernelAPI.getKernelModel(kernel.id, app.serviceManager.serverSettings);
    await notebook.context.ready;
    const isStillRunning = (requestId) => execution_state === "busy" && unfinished.get(kernel.id)?.[requestId];
    for (const [requestId, cellId] of Object.entries(adopted)) {
      const cell = findCell(notebook, cellId);
      if (cell && isStillRunning(requestId)) cell.executionState = "running";
    }
  }

  session.kernelChanged.connect((_session, { newValue }) => onKernel(newValue));
  onKernel(session.session?.kernel);
}
