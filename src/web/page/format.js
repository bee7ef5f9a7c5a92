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
