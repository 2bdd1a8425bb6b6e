// Starts the desk as a widget. A cell that blocks the kernel also blocks the widget's channel, so HTTP is tried first.
import { Desk } from "./desk.js";
import { arrangePanel, jupyterBaseUrl, xsrfHeader } from "./lab.js";
import { connect, httpTransport, PING_TIMEOUT_MS } from "./transport.js";

/** Make a transport over the widget's own channel. A ticket matches each answer to its message. */
function channelTransport(model) {
  const resolvers = new Map();
  model.on("msg:custom", (answer) => resolvers.get(answer.answers)?.(answer));
  return (message) => {
    const ticket = Math.random().toString(36);
    return new Promise((resolve, reject) => {
      resolvers.set(ticket, resolve);
      setTimeout(() => reject(new Error("timeout")), PING_TIMEOUT_MS);
      model.send({ ...message, ticket });
    }).finally(() => resolvers.delete(ticket));
  };
}

/** List the ways to reach the desk, the best first: through Jupyter's proxy, by its port, and by the channel. */
function transportsFor(model) {
  const port = model.get("port");
  const token = model.get("token");
  const baseUrl = jupyterBaseUrl();
  const transports = [];
  if (baseUrl) transports.push(httpTransport(`${baseUrl}proxy/${port}/desk/act`, token, xsrfHeader));
  transports.push(httpTransport(`http://127.0.0.1:${port}/desk/act`, token), channelTransport(model));
  return transports;
}

/** Show the desk in `el`. anywidget calls this for each view, and calls the returned function to remove it. */
function render({ model, el }) {
  const texts = model.get("texts");
  const root = el.appendChild(document.createElement("div"));
  const desk = new Desk(root, connect(transportsFor(model), texts), texts, { isPushedTo: true });
  model.on("msg:custom", ({ snapshot }) => {
    if (!snapshot) return;
    desk.applySnapshot(snapshot);
    desk.startPolling();
  });
  desk.startPolling();
  // Arranging the panel depends on JupyterLab's internals. The desk works without it.
  arrangePanel(model, el, desk).catch((error) => console.warn("Be the Model left the layout as it was:", error));
  return () => desk.close();
}

export default { render };
