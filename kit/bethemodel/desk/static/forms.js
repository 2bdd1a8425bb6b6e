// A panel's <form data-action="panel.name"> sends its fields and the current draft to that action. One marked
// data-instant is sent as it is typed in. The result may hold:
//   html      for the form's [data-result]      download  { name, text }, to save as a file
//   select    a turn to show                    draft     { text, cards }, to put in the composer
//   sent      true if the draft has gone out, so that the composer is done
//   again     fields to send in a moment, to follow something slow without holding a request open
import { parse } from "./folds.js";

const FOLLOW_PAUSE = 400;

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

function complain(target, message) {
  const banner = Object.assign(document.createElement("p"), { className: "btm-banner btm-warn", role: "alert" });
  banner.textContent = message;
  target.replaceChildren(banner);
  target.scrollIntoView({ block: "nearest" });
}

async function apply(desk, pane, target, result) {
  // A result that only fills the composer, or only says to ask again, leaves what is on show.
  if ("html" in result || !(result.again || result.draft)) target.replaceChildren(parse(result.html ?? ""));
  if (result.sent) pane.composer.retire();
  if (result.download) download(result.download);
  if (result.select) await desk.clicked({ select: result.select });
  if (result.draft) (desk.panes.get(result.select) ?? pane).composer.take(result.draft);
}

async function submit(desk, form, submitter) {
  const [pane, target] = [desk.current, form.querySelector("[data-result]")];
  const latest = {};
  const send = async (details) => (await desk.act(form.dataset.action, { turn: pane?.number, ...details })) ?? {};
  form.latest = latest;
  form.ariaBusy = "true";
  try {
    let result = await send({ fields: await fieldsOf(form, submitter), draft: pane?.composer?.read() });
    while (form.latest === latest) {
      await apply(desk, pane, target, result);
      if (result.html && !("instant" in form.dataset)) target.scrollIntoView({ block: "nearest" });
      form.removeAttribute("aria-busy");
      if (!result.again) return;
      do {
        await new Promise((resolve) => setTimeout(resolve, FOLLOW_PAUSE));
        if (form.latest !== latest || desk.closed || !pane.element.contains(form)) return;
        if (desk.panes.get(pane.number) !== pane) return;
      } while (!form.offsetParent); // nobody is looking
      result = await send({ fields: result.again });
    }
  } catch (error) {
    if (form.latest === latest) complain(target, error.message);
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
