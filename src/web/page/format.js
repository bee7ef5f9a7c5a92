// Numbers as people read them.

/** @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  const amount = Number((bytes / 1024 ** power).toFixed(power < 2 ? 0 : 2));
  return `${amount} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** Such as "14, 15" or "14–17, 15". @param {import('./geometry.js').Area} area */
export function place({ x, y, w, h }) {
  /** @param {number} first @param {number} length */
  const range = (first, length) => (length > 1 ? `${first}–${first + length - 1}` : first);
  return `${range(x, w)}, ${range(y, h)}`;
}

/** A property's value, of any type. @param {unknown} value */
export function valueText(value) {
  return typeof value === 'string' ? value : value == null ? 'none' : JSON.stringify(value);
}
