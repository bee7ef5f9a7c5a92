// Entering the token, and showing what it allows.
/** @import { Access } from './api.js' */
import { getJson, setToken, token } from './api.js';
import { FormDialog } from './dialogs.js';
import { find, setText } from './dom.js';
import { retractErrors } from './notices.js';
import { poll } from './poll.js';
import { access } from './state.js';

/** @param {Access} allowed */
function reasonOf({ reason }) {
  // How to send a token is advice for programmers.
  return reason?.replace(/: send Authorization.*/, '');
}

/** @param {Access} allowed */
function describe(allowed) {
  if (allowed.write) return allowed.name ? `You can edit, as ${allowed.name}.` : 'You can edit.';
  if (!allowed.read) return 'The maps on this server are private.';
  return `You can look, but not edit: ${reasonOf(allowed)}.`;
}

function open() {
  const form = new FormDialog('#token-dialog');
  form.open(async () => {
    const secret = form.value('token');
    if (/[^!-~]/.test(secret)) throw new Error('A token has no spaces, and only ASCII characters');
    /** @type {Access} */
    const allowed = await getJson('v1/access', { token: secret });
    // A token that only reads is known by its name.
    if (secret && !allowed.write && !allowed.name) {
      throw new Error(`That did not work: ${reasonOf(allowed)}`);
    }
    setToken(secret);
    retractErrors();
    await poll();
  });
  form.input('token').value = token();
}

export function startToken() {
  find('#token').onclick = open;
  access.watch((now, before) => {
    if (!now) return;
    setText('#access', describe(now));
    setText('#identity', now.write ? (now.name ?? 'Token') : now.read ? 'Read only' : 'Locked');
    document.body.classList.toggle('can-write', now.write);
    find('#token').classList.toggle('read-only', !now.write);
    if (!now.read && before?.read !== false) open();
  });
}
