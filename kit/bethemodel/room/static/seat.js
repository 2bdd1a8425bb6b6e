// An attendee's page: a name, then the desk. The seat's token is kept, so that a phone that reconnects keeps its seat.
import { Desk } from "./desk.js";
import { link, overHttp } from "./link.js";

const code = new URLSearchParams(location.search).get("code");
const form = document.querySelector("form");

function remembered(token) {
  try {
    if (token) localStorage.setItem(`seat-${code}`, token);
    return localStorage.getItem(`seat-${code}`);
  } catch {
    return token; // storage is off, so the seat lasts as long as the page
  }
}

function sit(token) {
  form.remove();
  const [root, act] = [document.body.appendChild(document.createElement("main")), link([overHttp("act", token)])];
  const desk = new Desk(root, act, "The room cannot be reached. Trying again; you keep your seat.");
  desk.follow(0);
  const retries = setInterval(() => desk.snapshot?.stopped || desk.follow(0), 1500);
  root.addEventListener("click", async ({ target }) => {
    if (!target.closest("[data-leave]")) return;
    clearInterval(retries);
    desk.close();
    await act("leave").catch(() => {});
    root.replaceChildren(Object.assign(document.createElement("p"), { className: "btm-centre" }));
    root.firstChild.textContent = "You have left. Reload this page to come back.";
  });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  form.inert = true;
  const failed = () => ({ error: "The room cannot be reached. Check your network, and try again." });
  const answer = await overHttp("join", code)({ name: form.elements.name.value }).catch(failed);
  form.inert = false;
  if (answer.error) form.querySelector("[role=alert]").textContent = answer.error;
  else sit(remembered(answer.result));
});

if (remembered()) sit(remembered());
else form.hidden = false;
