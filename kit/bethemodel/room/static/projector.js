// The projector. Only regions that changed are replaced, so a button never moves under a click.
import { parseHtml, sleep } from "./dom.js";
import { httpTransport } from "./transport.js";

const REFRESH_INTERVAL_MS = 400;

const root = document.querySelector("main");
const send = httpTransport("projector-act", new URLSearchParams(location.search).get("desk_token"));

/** Send a button's press, if there is one, and show the room as it then is. */
async function refresh(buttonPress = {}) {
  const answer = await send(buttonPress).catch(() => null);
  root.toggleAttribute("data-closed", !answer);
  for (const region of [...parseHtml(answer?.result ?? "").children]) {
    const shown = root.querySelector(`[data-region="${region.dataset.region}"]`);
    if (!shown) root.append(region);
    else if (shown.innerHTML !== region.innerHTML) shown.replaceWith(region);
  }
}

root.addEventListener("click", ({ target }) => {
  if (target.dataset.action) refresh({ action: target.dataset.action, turn: Number(target.value) });
});

while (true) {
  await refresh();
  await sleep(REFRESH_INTERVAL_MS);
}
