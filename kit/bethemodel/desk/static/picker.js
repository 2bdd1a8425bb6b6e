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

  function choose(option) {
    const name = "other" in option.dataset ? search.value.trim() : option.dataset.add;
    show(false);
    add(name);
  }

  opener.addEventListener("click", () => show(picker.hidden));
  search.addEventListener("input", filter);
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
      await loaded;
      if (matches().length) choose(matches()[0]);
    }
  });
}
