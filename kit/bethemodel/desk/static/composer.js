// Writing a reply. Python draws the form and checks it; this file only collects what was typed.
import { parse } from "./folds.js";
import { enablePicker } from "./picker.js";

const TYPED = "textarea, select, input:not([type=hidden], [type=checkbox])";

function readCard(card) {
  const values = {};
  for (const input of card.querySelectorAll("[data-key]")) {
    values[input.dataset.key] = input.type === "checkbox" && !input.checked ? "" : input.value;
  }
  const [name, raw] = ["name", "raw"].map((part) => card.querySelector(`[data-${part}]`)?.value);
  return { name, raw, values };
}

export class Composer {
  constructor(element, turn, act, onSent) {
    Object.assign(this, { element, turn, act, onSent });
    [this.text, this.cards, this.problems] = ["text", "cards", "problems"].map((name) => this.part(name));
    this.steps = Promise.resolve();
    if (/Mac|iP/.test(navigator.platform)) this.part("shortcut").textContent = "⌘ Enter";
    enablePicker(element, act, (name) => {
      this.reshape({ change: "add", name });
      return this.steps;
    });
    element.addEventListener("click", (event) => this.clicked(event.target.closest("button")));
    element.addEventListener("input", (event) => this.edited(event.target));
  }

  part(name) {
    return this.element.querySelector(`[data-${name}]`);
  }

  read() {
    const output = this.part("output");
    const calls = [...this.cards.querySelectorAll("[data-card]")].map(readCard);
    return { text: this.text.value, calls, output: output && readCard(output) };
  }

  get written() {
    return (
      !this.sent && (!!this.part("card") || [...this.element.querySelectorAll(TYPED)].some((input) => input.value))
    );
  }

  // Steps run one at a time, each on the draft as it is by then, so a late save cannot undo a later change.
  step(action, details, after) {
    clearTimeout(this.timer);
    this.timer = null;
    this.steps = this.steps.then(async () => {
      if (this.sent) return;
      const draft = this.read();
      try {
        const result = await this.act(action, { turn: this.turn, draft, ...details });
        after?.(result, draft);
      } catch (error) {
        if (action !== "save") this.complain(error.message);
      }
    });
  }

  complain(message) {
    const banner = Object.assign(document.createElement("p"), { className: "btm-banner btm-warn" });
    banner.textContent = message;
    this.problems.replaceChildren(banner);
  }

  edited(input) {
    if ("search" in input.dataset) return;
    this.problems.replaceChildren();
    if ("reshapes" in input.dataset) this.reshape({}, input);
    else this.timer ??= setTimeout(() => this.flush(), 200);
  }

  flush() {
    if (this.timer) this.step("save");
  }

  clicked(button) {
    const data = button?.dataset ?? {};
    if ("send" in data || "anyway" in data) this.send("anyway" in data);
    if ("shell" in data) this.reshape({ change: "add", name: data.shell });
    if ("say" in data) this.say();
    if ("change" in data) this.reshape({ change: data.change }, button);
    if ("set" in data) {
      button.closest("fieldset").querySelector(`[data-key="${CSS.escape(data.set)}"]`).value = button.value;
      this.reshape({}, button);
    }
  }

  reshape(details, origin) {
    const index = origin?.closest("[data-card]")?.dataset.card;
    if (details.change === "remove") origin.disabled = true;
    this.step("compose", { card: index && Number(index), ...details }, (html, draft) => {
      // The answer would overwrite whatever was typed into a card meanwhile, so ask again with that in it.
      const typed = (it) => JSON.stringify([it.calls, it.output]);
      if (typed(this.read()) !== typed(draft)) this.reshape(details, origin);
      else this.redraw(html, details.change === "add" ? draft.calls.length : index, details.change, origin);
    });
  }

  redraw(html, index, change, origin) {
    const find = () => this.part(index === undefined ? "output" : `card="${index}"`);
    const known = new Set([...(find()?.querySelectorAll("[data-key]") ?? [])].map((input) => input.dataset.key));
    const open = [...this.cards.querySelectorAll("[data-optional][open]")].map((fold) => fold.dataset.optional);
    this.cards.replaceChildren(parse(html));
    this.problems.replaceChildren();
    const card = change === "remove" ? null : find();
    if (!card) return this.text.focus();
    for (const fold of card.querySelectorAll("[data-optional]")) {
      fold.open ||= !change && open.includes(fold.dataset.optional);
    }
    const inputs = [...card.querySelectorAll(TYPED)].filter((input) => !("name" in input.dataset && input.value));
    const same = origin?.dataset.key !== undefined && inputs.find((input) => input.dataset.key === origin.dataset.key);
    (same || inputs.find((input) => !known.has(input.dataset.key)) || card.querySelector("button")).focus();
    if (change === "add") card.scrollIntoView({ block: "nearest" });
  }

  retire() {
    this.sent = true;
    this.element.hidden = true;
  }

  take({ text, cards }) {
    this.text.value = text;
    this.cards.replaceChildren(parse(cards));
    this.problems.replaceChildren();
    this.step("save");
    this.text.focus();
  }

  say() {
    this.step("say", {}, (_, draft) => {
      if (this.text.value.startsWith(draft.text)) this.text.value = this.text.value.slice(draft.text.length);
      this.problems.replaceChildren();
      this.text.focus();
    });
  }

  send(anyway = false) {
    this.step("send", { anyway }, (result) => {
      if (result.problems) return this.problems.replaceChildren(parse(result.problems));
      this.sent = true;
      this.onSent(result.snapshot);
    });
    this.element.ariaBusy = "true";
    this.steps.then(() => this.element.removeAttribute("aria-busy"));
  }
}
