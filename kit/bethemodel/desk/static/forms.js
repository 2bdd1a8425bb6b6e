// A panel's <form data-action="panel.name"> sends its fields and the current draft to that action. One marked
// data-instant is sent as it is typed in. The result may hold:
//   html      for the form's [data-result]      download  { name, text }, to save as a file
//   select    a turn to show                    draft     { text, cards }, to put in the composer
import { parse } from "./folds.js";

function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function fieldsOf(form, submitter) {
  const entries = [...new FormData(form, submitter)].map(async ([name, value]) => [
    name,
    value instanceof File ? await value.text() : value,
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

async function submit(desk, form, submitter) {
  const [pane, target] = [desk.current, form.querySelector("[data-result]")];
  const latest = {};
  form.latest = latest;
  form.ariaBusy = "true";
  try {
    const details = { turn: pane?.number, fields: await fieldsOf(form, submitter), draft: pane?.composer?.read() };
    const result = (await desk.act(form.dataset.action, details)) ?? {};
    if (form.latest !== latest) return;
    target.replaceChildren(parse(result.html ?? ""));
    if (result.download) download(result.download);
    if (result.draft) pane.composer.take(result.draft);
    if (result.select) await desk.clicked({ select: result.select });
  } catch (error) {
    const banner = Object.assign(document.createElement("p"), { className: "btm-banner btm-warn", role: "alert" });
    banner.textContent = error.message;
    target.replaceChildren(banner);
  } finally {
    if (form.latest === latest) form.removeAttribute("aria-busy");
  }
}

export function enableForms(desk) {
  desk.root.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!event.target.ariaBusy || "instant" in event.target.dataset) submit(desk, event.target, event.submitter);
  });
  desk.root.addEventListener("input", ({ target: { form } }) => {
    if (!form || !("instant" in form.dataset)) return;
    clearTimeout(form.timer);
    form.timer = setTimeout(() => submit(desk, form), 120);
  });
}
