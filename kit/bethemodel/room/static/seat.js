// An attendee's page: it asks for a name, and then shows a desk.
import { Desk } from "./desk.js";
import { connect, httpTransport } from "./transport.js";

const RECONNECT_INTERVAL_MS = 1500;

const joinCode = new URLSearchParams(location.search).get("code");
const storageKey = `seat-${joinCode}`;
const texts = JSON.parse(document.body.dataset.texts);
const joinForm = document.querySelector("form");

/** Keep the seat's token, so that a phone that reloads or reconnects keeps its seat. */
function storeToken(token) {
  try {
    localStorage.setItem(storageKey, token);
  } catch {
    // Storage is off, so the seat lasts as long as the page.
  }
}

function storedToken() {
  try {
    return localStorage.getItem(storageKey);
  } catch {
    return null;
  }
}

/** Replace the form with the seat's desk, which reconnects by itself until the attendee leaves. */
function showSeat(token) {
  joinForm.remove();
  const root = document.body.appendChild(document.createElement("main"));
  const act = connect([httpTransport("act", token)], texts);
  const desk = new Desk(root, act, texts);
  desk.startPolling();
  const reconnectTimer = setInterval(() => {
    if (!desk.snapshot?.stopped) desk.startPolling();
  }, RECONNECT_INTERVAL_MS);
  root.addEventListener("click", async ({ target }) => {
    if (!target.closest("[data-leave]")) return;
    clearInterval(reconnectTimer);
    desk.close();
    await act("leave").catch(() => {}); // if this is lost, the seat's silence soon says the same
    const farewell = document.createElement("p");
    farewell.className = "btm-centre";
    farewell.textContent = texts.left;
    root.replaceChildren(farewell);
  });
}

joinForm.addEventListener("submit", async (event) => {
  event.preventDefault();
  joinForm.inert = true;
  const join = httpTransport("join", joinCode);
  const answer = await join({ name: joinForm.elements.name.value }).catch(() => ({ error: texts.cannotJoin }));
  joinForm.inert = false;
  if (answer.error) {
    joinForm.querySelector("[role=alert]").textContent = answer.error;
    return;
  }
  storeToken(answer.result);
  showSeat(answer.result);
});

const earlierToken = storedToken();
if (earlierToken) showSeat(earlierToken);
else joinForm.hidden = false;
