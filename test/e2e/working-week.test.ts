// A believable week through the installed bar: 24% of the weekly quota on each weekday, from nine to five.
import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/basics/time';
import { refresh } from '../support/machine';
import { model, NOON, withQuota } from '../support/payloads';

const MONDAY = NOON - DAY - 3 * HOUR;
const WEEK_ENDS = MONDAY + 7 * DAY;
const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'];
/** Of the week, in an hour. The same work takes 3.4 times that of a 5-hour window. */
const HOURLY = 0.03;

test('what the bar says at each turning point of a working week', { timeout: 120_000 }, () => {
  const bars: Record<string, string> = {};
  let weekly = 0.9999;
  let short = { left: 1, resetsAt: 0 };
  const show = (at: number, fields: object = {}) => {
    const quota = {
      'gemini-5h': [short.left, short.resetsAt],
      'gemini-weekly': [weekly, WEEK_ENDS],
      '3p-weekly': [0.74, WEEK_ENDS],
    };
    return refresh(
      withQuota(quota as never, { agent_state: 'idle', terminal_width: 180, cycle_mode: undefined, ...fields }, at),
    );
  };

  for (const [day, name] of DAYS.entries()) {
    for (let hour = 0; hour <= 8 && weekly > 0; hour++) {
      const at = MONDAY + day * DAY + hour * HOUR - MINUTE * Math.sign(hour);
      if (short.resetsAt <= at) short = { left: 0.9999, resetsAt: at + 5 * HOUR };
      if (hour > 0) {
        weekly = Math.max(0, weekly - HOURLY);
        short.left -= 3.4 * HOURLY;
      }
      bars[`${name} ${9 + hour}`] = show(at);
    }
    if (weekly > 0) bars[`${name} night`] = show(MONDAY + day * DAY + 14 * HOUR);
  }

  expect(bars['Mon 12']).not.toMatch(/△|▲/);
  expect(bars['Mon 17']).toMatch(/^[^△▲]*7d 76% left[^△▲]*$/);

  const forecasts = Object.entries(bars).filter(([, bar]) => bar.includes('runs out'));
  expect(forecasts[0][0]).toMatch(/^Wed/);
  for (const [, bar] of forecasts) expect(bar).toMatch(/7d quota runs out ~(Fri )?(09|10|11):\d\d/);
  expect(bars['Wed night']).toMatch(/△ 7d 28% left.* runs out ~Fri/s);
  expect(bars['Thu 17']).toMatch(/▲ 7d 4% left/);
  expect(bars['Fri 11']).toContain('▲ Gemini 7d quota is spent and resets Mon 09:00.');

  const friday = MONDAY + 4 * DAY + 3 * HOUR;
  expect(show(friday, { model: model('Claude Sonnet 5.5') })).toMatch(/Sonnet 5\.5.*│ 7d \S+ 74% left/);
  expect(show(WEEK_ENDS + HOUR)).toContain('7d has reset');
});
