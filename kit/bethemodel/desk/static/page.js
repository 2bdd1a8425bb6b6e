// Starts the desk as a web page.
import { Desk } from "./desk.js";
import { xsrfHeader } from "./lab.js";
import { connect, httpTransport } from "./transport.js";

const token = new URLSearchParams(location.search).get("desk_token");
const texts = JSON.parse(document.body.dataset.texts);
const root = document.body.appendChild(document.createElement("main"));
const act = connect([httpTransport("act", token, xsrfHeader)], texts);
new Desk(root, act, texts).startPolling();
