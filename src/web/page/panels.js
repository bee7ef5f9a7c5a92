// Which panels are open. On a wide screen each folds by itself; on a small one, tabs open one.
import { find } from './dom.js';

// frame.css has the same conditions.
export const smallScreen = matchMedia('(max-width: 900px), (max-height: 480px)');
// Below this, History needs the room more than the server's figures do.
const ROOM_FOR_ALL = 760;

/** @param {Element} panel */
function tabOf(panel) {
  return find(`#tabs [aria-controls=${panel.id}]`);
}

function showState() {
  for (const panel of document.querySelectorAll('section')) {
    const isOpen = panel.matches(smallScreen.matches ? '.open' : ':not(.folded)');
    for (const button of [tabOf(panel), find('h2 button', HTMLElement, panel)]) {
      button.setAttribute('aria-expanded', String(isOpen));
    }
  }
}

/** @param {Element} panel @param {boolean} [open] By default, what it is not. */
function toggle(panel, open = panel.matches(smallScreen.matches ? ':not(.open)' : '.folded')) {
  if (smallScreen.matches) {
    if (open) document.querySelector('section.open')?.classList.remove('open');
    panel.classList.toggle('open', open);
  } else {
    panel.classList.toggle('folded', !open);
  }
  showState();
}

/** @param {string} selector */
export function openPanel(selector) {
  toggle(find(selector), true);
}

/** Adds or takes away a panel and its tab. @param {string} selector @param {boolean} offered */
export function offerPanel(selector, offered) {
  const panel = find(selector);
  panel.hidden = tabOf(panel).hidden = !offered;
}

function startMenu() {
  const button = find('#more');
  /** @param {boolean} open */
  const show = (open) => button.setAttribute('aria-expanded', String(open));
  addEventListener('click', (event) => {
    const onButton = event.composedPath().includes(button);
    show(onButton && button.matches('[aria-expanded=false]'));
  });
  find('#map').addEventListener('pointerdown', () => show(false), { capture: true });
  addEventListener('keydown', ({ key }) => key === 'Escape' && show(false));
}

export function startPanels() {
  for (const panel of document.querySelectorAll('section')) {
    tabOf(panel).onclick = find('h2 button', HTMLElement, panel).onclick = () => toggle(panel);
  }
  find('#stats').classList.toggle('folded', innerHeight < ROOM_FOR_ALL);
  smallScreen.onchange = showState;
  showState();
  startMenu();
}
