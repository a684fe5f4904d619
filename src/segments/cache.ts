import { formatPercent } from '../text/numbers';
import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const cache = defineSegment({
  id: 'cache',
  summary: 'The share of the last request that came from the prompt cache, or a cold start',
  hiddenWhen: 'the last request neither read nor filled the cache',
  priority: RUNG.cache,
  label: 'cache',
  icon: '\uf1c0',
  render({ session: { lastRequest }, words }) {
    if (!lastRequest) return undefined;
    const { uncached, cacheRead, cacheWritten } = lastRequest;
    if (cacheRead > 0) return { tone: 'cache', text: formatPercent(cacheRead / (uncached + cacheRead)) };
    if (cacheWritten === 0) return undefined;
    return { tone: 'special', text: words('cold'), wider: [{ rung: RUNG.detail, text: words('coldStart') }] };
  },
});
