// The desk as a web page.
import { Desk } from "./desk.js";
import { xsrfHeader } from "./lab.js";
import { link, overHttp } from "./link.js";

const token = new URLSearchParams(location.search).get("desk_token");
const root = document.body.appendChild(document.createElement("main"));
const advice =
  "The desk cannot be reached: it has stopped, or its kernel was restarted. Start it again for a new link.";
new Desk(root, link([overHttp("act", token, xsrfHeader)]), advice).follow(0);
