// The user's seat, which shows while an agent waits for an approval or an answer. user_seat.py is the other half.
import { isComposing, parseHtml, warningBanner } from "./dom.js";

const DOUBLE_CLICK_MS = 350;
const DRAFT_KEY = "bethemodel-user-draft";

export class UserSeat {
  /** `onAnswered` is given the snapshot that follows an answer. */
  constructor(element, act, onAnswered) {
    this.element = element;
    this.act = act;
    this.onAnswered = onAnswered;
    this.questionId = null;
    element.addEventListener("input", () => sessionStorage.setItem(this.draftKey, this.textBox.value));
    element.addEventListener("click", ({ target }) => {
      const button = target.closest("[data-user-send]");
      if (!button) return;
      const typed = this.textBox.value.trim();
      const isRefusalWithReason = button.dataset.userSend === "n" && typed;
      this.send(isRefusalWithReason ? `n, ${typed}` : button.dataset.userSend || typed);
    });
    element.addEventListener("keydown", (event) => {
      const isEnterInBox = event.key === "Enter" && event.target === this.textBox && !isComposing(event);
      if (isEnterInBox && !event.repeat) this.send(this.textBox.value);
    });
  }

  get textBox() {
    return this.element.querySelector("[data-user-text]");
  }

  get draftKey() {
    return `${DRAFT_KEY}-${this.questionId}`;
  }

  /** Show a snapshot's question, or hide the seat if that is null. Return whether a new question has appeared. */
  update(question) {
    if ((question?.id ?? null) === this.questionId) return false;
    sessionStorage.removeItem(this.draftKey);
    this.questionId = question?.id ?? null;
    this.isSending = false;
    this.element.hidden = !question;
    this.element.replaceChildren(parseHtml(question?.html ?? ""));
    if (!question) return false;
    this.textBox.value = sessionStorage.getItem(this.draftKey) ?? "";
    // The second half of a double click must not allow the next command.
    const allowButton = this.element.querySelector(":disabled");
    setTimeout(() => allowButton?.removeAttribute("disabled"), DOUBLE_CLICK_MS);
    return true;
  }

  async send(text) {
    if (this.isSending) return;
    this.isSending = true;
    const errorArea = this.element.querySelector("[data-user-error]");
    try {
      this.onAnswered(await this.act("answer_as_user", { question: this.questionId, text }));
    } catch (error) {
      if (errorArea.isConnected) this.isSending = false;
      errorArea.replaceChildren(warningBanner(error.message));
    }
  }
}
