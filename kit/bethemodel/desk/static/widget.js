// The desk as a widget. A cell that blocks the kernel also blocks the widget's channel, so HTTP is tried first.
import { Desk } from "./desk.js";
import { jupyterBase, settleIn, xsrfHeader } from "./lab.js";
import { link, overHttp, Unreachable } from "./link.js";

const ADVICE = `The desk cannot be reached. If the kernel was restarted, run the start cell again. If a cell is running,
open the link under the start cell, or interrupt the kernel: this Jupyter needs jupyter-server-proxy to let you answer
while a cell waits.`;

function overChannel(model) {
  const waiting = new Map();
  model.on("msg:custom", (answer) => waiting.get(answer.answers)?.(answer));
  return (message) => {
    const ticket = Math.random().toString(36);
    return new Promise((resolve, reject) => {
      waiting.set(ticket, resolve);
      setTimeout(() => reject(new Unreachable()), 4000);
      model.send({ ...message, ticket });
    }).finally(() => waiting.delete(ticket));
  };
}

function render({ model, el }) {
  const [port, token, base] = [model.get("port"), model.get("token"), jupyterBase()];
  const routes = [overHttp(`http://127.0.0.1:${port}/desk/act`, token), overChannel(model)];
  if (base) routes.unshift(overHttp(`${base}proxy/${port}/desk/act`, token, xsrfHeader));
  const desk = new Desk(el.appendChild(document.createElement("div")), link(routes), ADVICE);
  model.on("msg:custom", ({ snapshot }) => {
    if (!snapshot) return;
    desk.receive(snapshot);
    desk.follow(3000);
  });
  desk.follow(3000);
  // Arranging the panel leans on JupyterLab's insides. The desk works without it.
  settleIn(model, el, desk).catch((error) => console.warn("Be the Model left the layout as it was:", error));
  return () => desk.close();
}

export default { render };
