// Forms in modal dialogs. A failure is shown in the form, which stays open with what was typed.
import { find, setText } from './dom.js';
import { cause, notify, retract } from './notices.js';

// What can be cancelled has stopped by then.
const STOPPING_MS = 300;

export class FormDialog {
  /** @param {string} selector */
  constructor(selector) {
    this.dialog = find(selector, HTMLDialogElement);
    this.form = find('form', HTMLFormElement, this.dialog);
    find('.cancel', HTMLButtonElement, this.form).onclick = () => this.dialog.close();
  }

  /** @param {string} name */
  input(name) {
    return find(`[name=${name}]`, HTMLInputElement, this.form);
  }

  /** @param {string} name */
  select(name) {
    return find(`[name=${name}]`, HTMLSelectElement, this.form);
  }

  /** A field's value, without spaces around it; empty if it is disabled. @param {string} name */
  value(name) {
    return String(new FormData(this.form).get(name) ?? '').trim();
  }

  /** @param {unknown} error Null clears it. */
  showProblem(error) {
    const text = error ? cause(error) : '';
    find('.problem', HTMLElement, this.form).textContent = text.replace(
      /^[a-z]+ /,
      (word) => word[0].toUpperCase() + word.slice(1),
    );
    if (text) this.dialog.scrollTo(0, this.dialog.scrollHeight);
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    find('footer :last-child', HTMLButtonElement, this.form).disabled = busy;
    this.form.setAttribute('aria-busy', String(busy));
  }

  /**
   * @param {(cancelled: AbortSignal) => Promise<unknown>} submit It should stop if it still can
   *   when the dialog is closed under it. If it succeeds even so, the user is told.
   */
  open(submit) {
    const closed = new AbortController();
    this.form.reset();
    this.showProblem(null);
    this.#setBusy(false);
    this.dialog.onclose = () => this.dialog.open || closed.abort();
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.#run(submit, closed.signal);
    };
    if (!this.dialog.open) this.dialog.showModal();
  }

  /** @param {(cancelled: AbortSignal) => Promise<unknown>} submit @param {AbortSignal} closed */
  async #run(submit, closed) {
    const topic = find('h2', HTMLElement, this.form).textContent?.replace(/\?$/, '') ?? '';
    const tell = (/** @type {string} */ text) =>
      notify(`${topic}: ${text}`, { kind: 'warning', topic, anyZone: true });
    let timer = 0;
    closed.onabort = () => (timer = setTimeout(tell, STOPPING_MS, 'it is too late to cancel.'));
    this.showProblem(null);
    this.#setBusy(true);
    try {
      await submit(closed);
      if (closed.aborted) tell('Cancel came too late, and it was done.');
      else this.dialog.close();
    } catch (error) {
      if (!closed.aborted) this.showProblem(error);
      else if (error === closed.reason) retract(topic);
      else tell(cause(error));
    }
    clearTimeout(timer);
    closed.onabort = null;
    if (!closed.aborted) this.#setBusy(false);
  }
}

const confirmation = new FormDialog('#confirm-dialog');

/**
 * @param {{title: string, text: string, verb: string, destroys?: boolean}} question
 * @param {() => Promise<unknown>} action
 */
export function confirmThen({ title, text, verb, destroys = false }, action) {
  setText('#confirm-title', title);
  setText('#confirm-text', text);
  setText('#confirm', verb);
  find('#confirm').className = destroys ? 'danger' : 'primary';
  confirmation.open(action);
}
