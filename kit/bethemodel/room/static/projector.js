// The projector. Only regions that changed are drawn again, so a button never moves under a click.
import { parse } from "./folds.js";
import { overHttp } from "./link.js";

const root = document.querySelector("main");
const send = overHttp("projector-act", new URLSearchParams(location.search).get("desk_token"));

async function draw(message = {}) {
  const answer = await send(message).catch(() => null);
  root.toggleAttribute("data-lost", !answer);
  for (const region of [...parse(answer?.result ?? "").children]) {
    const shown = root.querySelector(`[data-region="${region.dataset.region}"]`);
    if (!shown) root.append(region);
    else if (shown.innerHTML !== region.innerHTML) shown.replaceWith(region);
  }
}

root.addEventListener("click", ({ target }) => {
  if (target.dataset.action) draw({ action: target.dataset.action, turn: Number(target.value) });
});

for (;;) {
  await draw();
  await new Promise((resolve) => setTimeout(resolve, 400));
}
