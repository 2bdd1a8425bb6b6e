// The searchable list of tools.
import { fill } from "./folds.js";

export function enablePicker(composer, act, add) {
  const [picker, opener, search] = ["picker", "pick", "search"].map((name) => composer.querySelector(`[data-${name}]`));
  const matches = () =>
    [...picker.querySelectorAll("[data-add]:not([hidden])")].sort((a, b) => a.style.order - b.style.order);
  let loaded;

  function show(open) {
    picker.hidden = !open;
    opener.setAttribute("aria-expanded", open);
    search.value = "";
    (open ? search : opener).focus();
    if (open) loaded = fill(picker, act).then(filter);
  }

  function filter() {
    const query = search.value.trim().toLowerCase();
    for (const option of picker.querySelectorAll("[data-add]")) {
      const name = option.dataset.add.toLowerCase();
      const tests = [name === query, name.includes(query), option.textContent.toLowerCase().includes(query)];
      const rank = "other" in option.dataset ? 3 : tests.indexOf(true);
      option.hidden = rank < 0;
      option.style.order = rank;
    }
  }

  // The form takes a moment to arrive. Until then the search box keeps the focus, and passes on what was typed.
  async function choose(option, typed = "") {
    if (picker.ariaBusy) return;
    const name = "other" in option.dataset ? search.value.trim() : option.dataset.add;
    picker.ariaBusy = "true";
    search.value = typed;
    search.focus();
    await add(name);
    picker.removeAttribute("aria-busy");
    const [early, field] = [search.value, document.activeElement];
    if (field === search) return show(false);
    picker.hidden = true;
    opener.setAttribute("aria-expanded", false);
    if (early && field.setRangeText) {
      field.setRangeText(early, 0, field.value.length, "end");
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }

  opener.addEventListener("click", () => show(picker.hidden));
  search.addEventListener("input", () => picker.ariaBusy || filter());
  picker.addEventListener("click", (event) => {
    const option = event.target.closest("[data-add]");
    if (option) choose(option);
  });
  picker.addEventListener("keydown", async (event) => {
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape") show(false);
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const order = [search, ...matches()];
      order[order.indexOf(event.target) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
    }
    if (event.key === "Enter" && event.target === search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      const query = search.value;
      await loaded;
      const early = search.value.startsWith(query) ? search.value.slice(query.length) : "";
      search.value = query;
      filter();
      if (matches().length) choose(matches()[0], early);
    }
  });
}
