// Starting a draft, the bar that says that one is open, and publishing or discarding it.
/** @import { Manifest } from './api.js' */
import { zoneAddress } from './address.js';
import { hasStatus, request, sendJson, zonePath } from './api.js';
import { conflicts, forgetChoices, settlement, startConflicts } from './conflicts.js';
import { unsettled, wonByDraft } from './conflicts.js';
import { confirmThen } from './dialogs.js';
import { find, make } from './dom.js';
import { count } from './format.js';
import { attempt, notify, refresher } from './notices.js';
import { allSaved } from './outbox.js';
import { poll } from './poll.js';
import { reload, review, reviewed } from './review.js';
import { access, change, comparison, openZone, zone, zones } from './state.js';
import { commit } from './undo.js';
import { deriveZone } from './zone-actions.js';

function liveZone() {
  return zones.value?.find(({ name }) => name === zone.value?.draft_of);
}

/** The link to another zone, at the place that is in view. @param {string} name */
function sameViewOf(name) {
  const view = location.hash.split('&').filter((part) => /^(origin|x|y|zoom|grid)=/.test(part));
  return [zoneAddress(name), ...view].join('&');
}

function start() {
  const { name } = openZone();
  deriveZone('#draft-dialog', `${name}-draft`, { draft_of: name }, sameViewOf);
}

function discard() {
  const { name, draft_of: live } = openZone();
  const text = `It is deleted, with all that has not been published. ${live} stays as it is.`;
  confirmThen({ title: `Discard ${name}?`, text, verb: 'Discard', destroys: true }, async () => {
    await allSaved();
    await request(zonePath(name), { method: 'DELETE' });
    location.replace(sameViewOf(live ?? ''));
    await poll();
  });
}

/** What publishing would do. @param {Manifest} draft */
function rehearse({ name }, choices = {}) {
  return sendJson('POST', zonePath(name, 'publish'), { ...choices, dry_run: true });
}

const findConflicts = refresher('This draft cannot be published as it is', async () => {
  const loaded = reviewed.value;
  const wanted = loaded && comparison.value === 'live' && access.value?.write;
  const found = wanted ? await rehearse(openZone()) : null;
  if (loaded === reviewed.value) conflicts.value = found;
});

async function publish() {
  await allSaved();
  const [draft, live] = [openZone(), liveZone()];
  const found = await rehearse(draft);
  if (unsettled(found) > 0) {
    if (comparison.value === 'live') notify('Settle the conflicts first.', { topic: 'settle' });
    review('live');
    return;
  }
  const choices = settlement(found);
  const { changed } = found.conflict_count > 0 ? await rehearse(draft, choices) : found;
  // Strokes on the live zone meanwhile are merged. The draft must be the one that was shown.
  const body = { ...choices, if_revision: change.value.revision };
  const guard = found.conflict_count > 0 ? { if_live_revision: found.revision } : {};
  const lost = wonByDraft(found);
  const exception = lost > 0 ? `, except the ${count(lost, 'tile')} where you chose the draft` : '';
  const text = `This changes ${count(changed, 'tile')} of ${draft.draft_of}, as one revision that
    players see at once. What others have painted there meanwhile is kept${exception}.`;
  confirmThen({ title: `Publish to ${draft.draft_of}?`, text, verb: 'Publish' }, async () => {
    const reply = await commit(draft, 'publish', { ...body, ...guard }, live).catch((error) => {
      if (!hasStatus(error, 409)) throw error;
      throw new Error('Something has changed since. Cancel, and press Publish again to see what');
    });
    forgetChoices();
    comparison.value = null;
    const action = {
      label: `Open ${reply.zone}`,
      run: () => (location.hash = sameViewOf(reply.zone)),
    };
    notify(`Published as revision ${reply.revision} of ${reply.zone}.`, { action });
  });
}

function showBar() {
  const live = zone.value?.draft_of;
  document.body.classList.toggle('in-draft', Boolean(live));
  find('#draft-bar').hidden = !live;
  find('#start-draft').hidden = Boolean(live);
  if (!live) return;
  const link = make('a', { href: zoneAddress(live) }, live);
  link.onclick = () => (link.href = sameViewOf(live));
  const remark = make('span', {}, '. Players do not see what you paint here.');
  find('#draft-text').replaceChildren('Draft of ', link, remark);
}

/** Before the map measures its room, which the bar takes some of. */
export function startDrafts() {
  startConflicts();
  zone.watch(showBar);
  reviewed.watch((now) => {
    if (!now) conflicts.value = null;
    findConflicts();
  });
  zones.watch(() => {
    const compared = comparison.value === 'live' && reviewed.value?.before.revision;
    if (compared && compared !== liveZone()?.revision) reload();
  });
  find('#start-draft').onclick = start;
  find('#draft-compare').onclick = () => review('live');
  find('#draft-discard').onclick = discard;
  find('#draft-publish').onclick = () => attempt('The draft cannot be published', publish);
}
