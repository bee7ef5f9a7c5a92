// Taking and showing measurements.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs a program to its end, and throws unless it succeeds: {stdout, stderr}. */
export const execute = promisify(execFile);

export function median(values) {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

/**
 * Calls each measurer in turn, `rounds` times, so that a change in the machine's speed falls on
 * all alike. Gives, for each, the median of every figure that it returns.
 */
export async function inTurns(rounds, ...measurers) {
  const samples = measurers.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, measure] of measurers.entries()) samples[i].push(await measure(round));
  }
  return samples.map((taken) => {
    const keys = Object.keys(taken[0]);
    return Object.fromEntries(keys.map((key) => [key, median(taken.map((one) => one[key]))]));
  });
}

/** To three significant digits. */
export function rounded(value) {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

/** In decimal units. */
export function size(bytes) {
  return bytes < 1e6 ? `${rounded(bytes / 1e3)} KB` : `${rounded(bytes / 1e6)} MB`;
}

export function factor(ratio) {
  return `${ratio < 10 ? ratio.toFixed(2) : ratio.toFixed(0)}x`;
}
