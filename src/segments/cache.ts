import { formatDollars, formatPercent, formatTokens } from '../text/numbers';
import type { Words } from '../text/words';
import type { NextPrompt } from '../usage/session-usage';
import { clockTime, describeShare, formatShareRange, inShortestWindow } from '../usage/verdict-words';
import { PRIORITY } from './priorities';
import { quota } from './quota';
import { LONGEST_TIME_OF_DAY } from './quota-window';
import { defineSegment, type SegmentContext } from './segment';

/** A smaller uncached request isn't shown as a miss: it may be a chat's first (about 20,000 tokens, never cached). */
const MIN_MISS_TOKENS = 50_000;

/** The price of a miss in quota, or else in dollars, or else in tokens. */
export function describeMiss({ shares, dollars, tokens }: NextPrompt, words: Words): string {
  const inDollars = dollars === undefined ? undefined : `~${formatDollars(dollars)}`;
  return describeShare(shares, words) ?? inDollars ?? words('atFullPrice', { tokens: formatTokens(tokens) });
}

function briefPriceOf({ shares, dollars, tokens }: NextPrompt): string {
  const shortest = inShortestWindow(shares);
  if (shortest) return formatShareRange(shortest.share);
  if (dollars === undefined) return formatTokens(tokens);
  return `~${dollars < 10 ? formatDollars(Math.max(0.01, dollars)) : `$${Math.round(dollars)}`}`;
}

function describeHit({ session: { lastRequest }, words }: SegmentContext): string {
  const { uncached = 0, cacheRead = 0, cacheWritten = 0 } = lastRequest ?? {};
  const input = uncached + cacheRead + cacheWritten;
  if (cacheRead === 0 && input < MIN_MISS_TOKENS) return '-';
  return words('cacheHit', { share: formatPercent(cacheRead / input) });
}

export const cache = defineSegment({
  id: 'cache',
  summary:
    'During a turn, the share of the last request that came from the prompt cache. Between turns, until when the cache is probably warm, and after that what the next prompt will cost',
  hiddenWhen: 'no model is chosen yet',
  priority: PRIORITY.at120Columns,
  label: 'cache',
  icon: '\uf1c0',
  needs: () => ({ usage: true as const }),
  render(context) {
    const { session, facts, words, list } = context;
    if (!session.model && !session.lastRequest) return undefined;
    const prompt = facts.usage?.nextPrompt;
    const wording = { words, clock: context.optionsOf(quota)[0].time, now: facts.now };
    const till = (time: string) => words('till', { time: `~${time}` });
    const cold = (price: string) => `${words('cold')} ${price}`.trim();
    const coldWithVerb = (cost: string) => words('coldCosts', { cost });
    const coldInFull = (cost: string) => list(words('cold'), words('nextPrompt', { cost }));

    // Passing the time itself as `now` leaves out the date.
    const warm = prompt && till(clockTime(prompt.warmUntil, { ...wording, now: prompt.warmUntil }));
    const brief = prompt?.isCold ? cold(briefPriceOf(prompt)) : (warm ?? describeHit(context));
    const longestTime = clockTime(LONGEST_TIME_OF_DAY, { ...wording, now: LONGEST_TIME_OF_DAY });
    const reserve = [till(longestTime), cold('~$0.00'), words('cacheHit', { share: '100%' })];
    const clearer = {
      priority: PRIORITY.longerNames,
      text: prompt?.isCold ? coldWithVerb(briefPriceOf(prompt)) : brief,
      reserve: [...reserve, coldWithVerb('~$0.00')],
    };
    const inFull = {
      priority: PRIORITY.fullDetail,
      text: prompt?.isCold ? coldInFull(describeMiss(prompt, words)) : brief,
      reserve: [...clearer.reserve, coldInFull(words('shareOf', { share: '~99%?', window: words('fiveHours') }))],
    };
    return { colorRole: 'cache', text: brief, reserve, wider: [clearer, inFull] };
  },
});
