// Forms in modal dialogs. A failure is shown in the form, which stays open with what was typed.
import { find, setText } from './dom.js';
import { cause } from './notices.js';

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
  }

  /** @param {() => Promise<unknown>} submit */
  open(submit) {
    const button = find('footer :last-child', HTMLButtonElement, this.form);
    this.form.reset();
    this.showProblem(null);
    this.form.onsubmit = async (event) => {
      event.preventDefault();
      this.showProblem(null);
      button.disabled = true;
      this.form.ariaBusy = 'true';
      try {
        await submit();
        this.dialog.close();
      } catch (error) {
        this.showProblem(error);
        if (!this.dialog.open) this.dialog.showModal();
      }
      button.disabled = false;
      this.form.ariaBusy = 'false';
    };
    if (!this.dialog.open) this.dialog.showModal();
  }
}

const confirmation = new FormDialog('#confirm-dialog');

/**
 * @param {{title: string, text: string, verb: string}} question
 * @param {() => Promise<unknown>} action
 */
export function confirmThen({ title, text, verb }, action) {
  setText('#confirm-title', title);
  setText('#confirm-text', text);
  setText('#confirm', verb);
  confirmation.open(action);
}
