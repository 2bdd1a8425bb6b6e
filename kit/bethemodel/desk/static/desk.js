// The desk: the queue, the history, and which turn is on the stage.
import { enableFolds, parse } from "./folds.js";
import { enableForms } from "./forms.js";
import { Pane } from "./pane.js";

const KEPT_PANES = 20;

function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export class Desk {
  constructor(root, act, advice) {
    Object.assign(this, { root, act, advice, panes: new Map(), current: null, browsing: false, snapshot: null });
    root.classList.add("btm", "btm-desk");
    root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take Ctrl+Enter to run a cell
    this.alarm = parse(`<div class="btm-banner btm-warn" role="alert" hidden><span></span>
      <button type="button" data-retry>Try again</button></div>`).firstChild;
    root.append(this.alarm);
    enableFolds(root, act);
    enableForms(this);
    root.addEventListener("click", ({ target }) => {
      const control = target.closest("button, input[type=checkbox]");
      if (control) this.clicked(control.dataset, control.checked);
    });
    this.flush = () => this.current?.composer?.flush();
    addEventListener("pagehide", this.flush);
    this.ticker = setInterval(() => this.tick(), 1000);
  }

  close() {
    this.flush();
    this.closed = true;
    removeEventListener("pagehide", this.flush);
    clearInterval(this.ticker);
    this.onClose?.();
  }

  part(name) {
    return this.root.querySelector(`[data-${name}]`);
  }

  // Keep up with Python. A page waits on each poll; a widget is pushed to, and polls only to notice a loss.
  async follow(pause) {
    if (this.following) return;
    Object.assign(this, { following: true, pause });
    try {
      if (!this.stage) this.build(await this.act("open"));
      while (!this.closed && !this.snapshot.stopped) {
        this.receive(await this.act("poll", { after: this.snapshot.revision, wait: !pause && this.alarm.hidden }));
        this.alarm.hidden = !this.snapshot.stopped;
        await new Promise((resolve) => setTimeout(resolve, pause || 25));
      }
    } catch {
      if (!this.snapshot?.stopped) this.warn(this.advice);
    }
    this.following = false;
  }

  warn(message) {
    this.alarm.firstChild.textContent = message;
    this.alarm.hidden = false;
  }

  build({ shell, snapshot }) {
    this.root.append(parse(shell));
    [this.stage, this.empty] = [this.part("stage"), this.part("empty")];
    this.list = parse('<section class="btm-scroll btm-history" aria-label="Past turns"></section>').firstChild;
    this.offerTerminal(this.openTerminal);
    this.receive(snapshot);
    this.receive(this.early);
  }

  receive(snapshot) {
    if (!snapshot) return;
    if (!this.stage) {
      this.early = snapshot;
      return;
    }
    const before = this.snapshot;
    if (snapshot.stopped) this.warn("This desk has stopped. Start it again to get a new one.");
    if (before && snapshot.revision <= before.revision) return;
    this.snapshot = snapshot;
    this.skew = snapshot.now - Date.now() / 1000;
    this.drawTop(snapshot, before);
    if (snapshot.front) this.keep(snapshot.front);
    if (this.list.isConnected && snapshot.past !== before.past) this.showHistory();
    // A learner who has gone back to the notebook and run a cell is no longer reading the history.
    const focus = document.activeElement;
    const elsewhere = !this.root.contains(focus) && focus.closest(".jp-Notebook, .jp-Terminal");
    if (elsewhere && snapshot.front && !before?.front) this.browsing = false;
    this.refreshCurrent();
    this.advance();
    this.markCurrent();
    if (before && !snapshot.front && snapshot.past > before.past + before.waiting.length) this.catchUp();
  }

  // A stand-in can end turns before they are ever seen waiting. Leave its last one on show, and not an older one.
  async catchUp() {
    const [shown, latest] = [this.current, this.snapshot.past];
    const idle = () => shown && shown === this.current && !shown.written && !this.browsing && !this.snapshot.front;
    if (!idle()) return;
    const pane = await this.fetchPane(latest).catch(() => null);
    if (pane && idle() && latest === this.snapshot.past) this.show(pane);
  }

  offerTerminal(open) {
    this.openTerminal = open;
    if (this.stage) this.part("terminal").hidden = !open;
  }

  drawTop(snapshot, before) {
    this.part('count="waiting"').textContent = snapshot.waiting.length;
    this.part('count="past"').textContent = snapshot.past;
    this.root.classList.toggle("btm-wanted", snapshot.waiting.length > 0);
    this.part("notice").hidden = !snapshot.notice;
    this.part("notice").firstElementChild.textContent = snapshot.notice;
    if (snapshot.queue === before?.queue) return;
    const queue = this.part("queue");
    const focused = queue.contains(document.activeElement) && document.activeElement.dataset.select;
    queue.replaceChildren(parse(snapshot.queue));
    if (focused) (queue.querySelector(`[data-select="${focused}"]`) ?? this.stage).focus();
    this.part("announce").textContent = `${snapshot.waiting.length} waiting`;
    this.tick();
  }

  tick() {
    for (const time of this.root.querySelectorAll("[data-since]")) {
      time.textContent = clock(Date.now() / 1000 + this.skew - time.dataset.since);
    }
  }

  keep(drawn) {
    const pane = this.panes.get(drawn.number) ?? new Pane(drawn, this.act, (next) => this.sent(drawn.number, next));
    pane.update(drawn);
    this.panes.set(drawn.number, pane);
    for (const old of this.panes.values()) {
      const spare = old !== pane && old !== this.current && old.state !== "waiting" && !old.written;
      if (spare && this.panes.size > KEPT_PANES) this.panes.delete(old.number);
    }
    return pane;
  }

  async fetchPane(number) {
    return this.keep(await this.act("pane", { turn: number }));
  }

  revisionOf(number) {
    return this.snapshot.waiting.find(([waiting]) => waiting === number)?.[1];
  }

  refreshCurrent() {
    const pane = this.current;
    if (!pane) return;
    const revision = this.revisionOf(pane.number);
    const stale = revision === undefined ? pane.state === "waiting" : revision > pane.revision;
    if (stale)
      this.fetchPane(pane.number).then(
        () => this.advance(),
        () => {},
      );
  }

  // Move on to the oldest waiting turn, unless the learner is reading or writing something.
  advance() {
    const pane = this.current;
    if (this.browsing || (pane && (this.revisionOf(pane.number) !== undefined || pane.written))) return;
    if (this.snapshot.front) this.show(this.panes.get(this.snapshot.front.number));
    else if (!pane) this.show(null); // a turn that a stand-in answered stays on show, with its reply
  }

  sent(number, snapshot) {
    this.browsing = false;
    this.receive(snapshot);
    if (this.current?.number === number) this.show(this.panes.get(this.snapshot.front?.number) ?? null);
    const note = this.empty.querySelector("[data-sent]");
    Object.assign(note, { hidden: false, textContent: note.dataset.sent.replace("#", number) });
  }

  show(pane, view = this.empty) {
    if (pane ? pane === this.current : view.isConnected) return;
    // Focus follows only a learner who is already at the desk, so a request never takes it from a cell.
    const hadFocus = this.stage.contains(document.activeElement);
    this.current?.detach();
    this.stage.replaceChildren(...(pane ? [] : [view]));
    pane?.attach(this.stage);
    this.current = pane;
    if (pane) this.empty.querySelector("[data-sent]").hidden = true;
    this.markCurrent();
    if (!hadFocus) return;
    if (document.activeElement === this.stage && pane?.state === "waiting") this.focusAfterPainting(pane);
    else (pane?.state === "waiting" ? pane.composer.text : this.stage).focus({ preventScroll: true });
  }

  // Moving the focus wakes JupyterLab's own listeners, so let the turn be seen first. An early key moves it at once.
  focusAfterPainting(pane) {
    const move = () => {
      this.stage.removeEventListener("keydown", move, true);
      if (document.activeElement === this.stage) pane.composer.text.focus({ preventScroll: true });
    };
    this.stage.addEventListener("keydown", move, true);
    requestAnimationFrame(() => setTimeout(move));
  }

  markCurrent() {
    for (const chip of this.part("queue").querySelectorAll("[data-select]")) {
      chip.setAttribute("aria-current", Number(chip.dataset.select) === this.current?.number);
    }
    this.part('show="queue"').setAttribute("aria-pressed", !this.browsing);
    this.part('show="history"').setAttribute("aria-pressed", this.browsing);
    this.part("call").hidden = !this.snapshot.front || this.current?.state === "waiting";
  }

  async showHistory() {
    const html = await this.act("fragment", { view: { view: "history" } });
    const focused = this.list.contains(document.activeElement) && document.activeElement.dataset.select;
    this.list.replaceChildren(parse(html));
    if (focused) this.list.querySelector(`[data-select="${focused}"]`)?.focus();
  }

  async clicked(data, checked) {
    try {
      if ("retry" in data) this.follow(this.pause);
      if ("terminal" in data) await this.openTerminal();
      if (data.act) await this.act(data.act, { checked });
      if (data.show === "history") {
        await this.showHistory();
        this.browsing = true;
        this.show(null, this.list);
      } else if (data.show === "queue") {
        const resumed = this.revisionOf(this.chosen) !== undefined ? this.chosen : this.snapshot.front?.number;
        this.browsing = false;
        this.show(resumed ? await this.fetchPane(resumed) : null);
      } else if (data.select) {
        const pane = await this.fetchPane(Number(data.select));
        this.browsing = pane.state !== "waiting";
        if (!this.browsing) this.chosen = pane.number;
        this.show(pane);
        if (!this.browsing) pane.composer.text.focus({ preventScroll: true });
      }
      if (data.show || data.select) this.markCurrent();
    } catch (error) {
      this.warn(error.message);
    }
  }
}
