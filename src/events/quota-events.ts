import type { Account } from '../quota/account';
import { fetchedAt } from '../quota/account';
import { familyLabel, windowLabel } from '../quota/families';
import type { LockOuts } from '../quota/lock-outs';
import { isBack } from '../quota/lock-outs';
import { lowestOf } from '../quota/track';
import type { KnownWindow } from '../quota/window';
import { percentLeft } from '../quota/window';
import type { Word } from '../text/languages/en';
import { formatPercent } from '../text/numbers';
import { formatMoment } from '../text/time';
import type { Words } from '../text/words';
import type { Occurrence, Situation, Triggers } from './situation';

const naming = (accountName: string | undefined, text: string) => (accountName ? `${accountName}: ${text}` : text);

/** The model's windows that are under way. `run` names one from its reset or refill to the next, on this account. */
function windowsUnderWay({ session, windows, tracks }: Situation) {
  return windows.flatMap((window) => {
    const track = tracks.find(({ name }) => name === window.name);
    if (!track || (window.status !== 'running' && window.status !== 'spent')) return [];
    return [{ window, track, run: `${session.account} ${track.name} ${track.epoch}` }];
  });
}

function describe(word: Word, window: KnownWindow, { now, accountName, words, clock }: Situation): string {
  // A notice stays on the screen, where a countdown would soon be wrong.
  const moment = (time: number) => formatMoment(time, now, clock === 'countdown' ? '24h' : clock, words);
  const news = words(word, {
    window: windowLabel(window, words),
    share: formatPercent(window.remaining),
    time: moment(window.runsOutAt ?? now),
  });
  const reset = window.resetsAt === undefined ? '' : `; ${words('resets', { time: moment(window.resetsAt) })}`;
  return naming(accountName, news + reset);
}

export function findLowQuota(situation: Situation, { quotaPercent }: Triggers): Occurrence[] {
  return windowsUnderWay(situation).flatMap(({ window, track, run }) => {
    // Only the lowest threshold ever reached counts: a fall through several is one event, and a small rise is none.
    const lowest = percentLeft(lowestOf(track) ?? window.remaining);
    const reached = quotaPercent.filter((threshold) => lowest <= threshold);
    if (reached.length === 0) return [];
    const text = describe(window.status === 'spent' ? 'noticeSpent' : 'noticeLeft', window, situation);
    return [{ identity: `${run} ${Math.min(...reached)}`, text }];
  });
}

export function findForecast(situation: Situation): Occurrence[] {
  return windowsUnderWay(situation)
    .filter(({ window }) => window.runsOutAt !== undefined)
    .map(({ window, run }) => ({ identity: run, text: describe('noticeForecast', window, situation) }));
}

/** The awaited lock-outs that are over. */
export function findReturns(account: Account, awaited: LockOuts, now: number, words: Words, accountName?: string) {
  return Object.entries(awaited)
    .filter(([family]) => isBack(family, account.tracks, now))
    .map(
      ([family, until]): Occurrence => ({
        // After a refill, one window can end a second lock-out. A newer reading tells that one from the first.
        identity: `${account.id} ${family} ${until} ${fetchedAt(account)}`,
        text: naming(accountName, words('noticeBack', { family: familyLabel(family) })),
      }),
    );
}
