// The panel of the server's figures.
import { find, setText } from './dom.js';
import { size } from './format.js';

/**
 * @param {object} stats
 * @param {{bytes: number, limit_bytes: number, hits: number, misses: number, hit_rate: number}}
 *   stats.cache
 * @param {{total: number, mean_ms: number}} stats.bakes
 */
export function showStats({ cache, bakes }) {
  const asked = cache.hits + cache.misses > 0;
  setText('#stat-cache', `${size(cache.bytes)} of ${size(cache.limit_bytes)}`);
  find('#stat-meter', HTMLMeterElement).value = cache.bytes / (cache.limit_bytes || 1);
  setText('#stat-hits', asked ? `${(100 * cache.hit_rate).toFixed(1)}%` : '–');
  setText('#stat-bake', bakes.total > 0 ? `${bakes.mean_ms.toFixed(2)} ms` : '–');
  setText('#stat-bakes', bakes.total.toLocaleString('en'));
}
