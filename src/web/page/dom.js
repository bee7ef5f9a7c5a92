// Finding and making elements. Text goes in as text nodes only, never as markup.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [type]
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page lacks ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[K]>>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} name Of a symbol in icons.svg. */
export function icon(name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  const use = svg.appendChild(document.createElementNS(namespace, 'use'));
  use.setAttribute('href', `page/icons.svg#${name}`);
  return svg;
}

/**
 * Leaves equal text alone, so that screen readers do not repeat it.
 * @param {string} selector
 * @param {string} text
 */
export function setText(selector, text) {
  const element = find(selector);
  if (element.textContent !== text) element.textContent = text;
}
