// One turn on screen. Its DOM is made once, so folds, scrolling and the draft outlast every update.
import { Composer } from "./composer.js";
import { parse } from "./folds.js";

const liveParts = (root) => [...root.querySelectorAll("[data-live]")];

export class Pane {
  constructor(drawn, act, onSent) {
    this.number = drawn.number;
    this.element = parse(drawn.html).querySelector("[data-turn]");
    this.scroller = this.element.querySelector("[data-scroll]");
    this.sources = new Map(liveParts(this.element).map((part) => [part.dataset.live, part.innerHTML]));
    const composer = this.element.querySelector("[data-composer]");
    this.composer = composer && new Composer(composer, this.number, act, onSent);
    this.note(drawn);
    this.element.addEventListener("keydown", (event) => {
      // Enter also confirms a conversion in a Japanese input method; Safari reports that only as key code 229.
      if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.repeat) return;
      if (event.target.form) event.target.form.requestSubmit();
      else this.composer?.send();
    });
  }

  update(drawn) {
    if (drawn.revision <= this.revision) return;
    const shown = new Map(liveParts(this.element).map((part) => [part.dataset.live, part]));
    for (const part of liveParts(parse(drawn.html))) {
      const [name, source] = [part.dataset.live, part.innerHTML];
      if (this.sources.get(name) === source) continue;
      this.sources.set(name, source);
      shown.get(name)?.replaceWith(part);
    }
    this.note(drawn);
  }

  note({ revision, state }) {
    Object.assign(this, { revision, state });
    this.element.dataset.state = state;
    if (!this.composer || !["answered", "failed"].includes(state)) return;
    // Steps in flight settle first, since one of them may be the very reply that closed the turn.
    this.composer.steps.then(() => {
      if (this.composer.written) this.composer.complain("This turn was answered elsewhere. Your text was not sent.");
      else this.composer.element.hidden = true;
    });
  }

  get written() {
    return !!this.composer?.written;
  }

  detach() {
    this.scrolled = this.scroller.scrollTop;
    this.composer?.flush();
    this.element.remove();
  }

  attach(stage) {
    stage.append(this.element);
    if (this.scrolled) this.scroller.scrollTop = this.scrolled;
  }
}
