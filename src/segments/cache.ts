import { formatPercent } from '../text/numbers';
import { defineSegment } from './segment';

export const cache = defineSegment({
  id: 'cache',
  summary: 'The share of the last request that came from the prompt cache, or a cold start',
  hiddenWhen: 'the last request neither read nor filled the cache',
  priority: 30,
  label: 'cache',
  icon: '\uf1c0',
  render({ session: { lastRequest } }) {
    if (!lastRequest) return undefined;
    const { uncached, cacheRead, cacheWritten } = lastRequest;
    if (cacheRead > 0) return { tone: 'muted', forms: [formatPercent(cacheRead / (uncached + cacheRead))] };
    return cacheWritten > 0 ? { tone: 'special', forms: ['cold start', 'cold'] } : undefined;
  },
});
