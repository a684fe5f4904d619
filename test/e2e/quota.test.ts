import stringWidth from 'string-width';
import { beforeEach, describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/basics/time';
import { formatIso } from '../../src/text/time';
import { startAgy } from '../support/host';
import { cli, filesIn, json, refresh, STATE } from '../support/machine';
import { hearNotices } from '../support/notices';
import { payload, withQuota } from '../support/payloads';

/** Each test dates its payloads from its own start, because the commands go by the machine's clock. */
let NOW = 0;
beforeEach(() => {
  NOW = Math.floor(Date.now() / SECOND) * SECOND;
});
const idle = { agent_state: 'idle' };
const gate = (model: string, min: number, ...more: string[]) =>
  cli(['quota', '--model', model, '--min', String(min), ...more]);

test('with no readings, says how to get one', () => {
  expect(cli(['quota'])).toMatchObject({ status: 0, stdout: expect.stringContaining('start agy') });
  expect([json('quota'), gate('flash', 1).status]).toEqual([{ version: 1, accounts: [] }, 3]);
});

test('a replayed day gives the right warnings, chart and exit codes', () => {
  const [morningEnds, afternoonEnds, weekEnds] = [NOW - 4 * HOUR, NOW + 90 * MINUTE, NOW + DAY];
  const send = (minutesAgo: number, left: number, resetsAt: number) =>
    refresh(
      withQuota(
        {
          'gemini-5h': [left, resetsAt],
          'gemini-weekly': [0.6 + minutesAgo / 5000, weekEnds],
          '3p-5h': [1, NOW + (300 - minutesAgo) * MINUTE],
          '3p-weekly': [0.74, weekEnds],
        },
        idle,
        NOW - minutesAgo * MINUTE,
      ),
    );

  // A calm morning, a reset, a calm afternoon, and then a burst of 2 points a minute.
  const calm = [520, 460, 400, 340, 280].map((ago) => send(ago, 0.4 + (ago - 280) / 420, morningEnds));
  calm.push(...[200, 150, 100, 60, 35].map((ago) => send(ago, 0.85 + (ago - 35) / 1200, afternoonEnds)));
  expect(calm.filter((bar) => /▲|△|out ~/.test(bar))).toEqual([]);
  expect(gate('gemini', 50).status).toBe(3);
  expect(gate('gemini', 50, '--max-age', '2h').status).toBe(0);

  const burst = [30, 25, 20, 15, 10, 5, 0].map((ago) => send(ago, 0.15 + ago / 50, afternoonEnds));
  expect(burst[3]).toMatch(/△ 5h .*45% left/);
  expect(burst[6]).toMatch(/△ 5h .*15% left/);

  const [account] = json('quota').accounts;
  expect(account).toMatchObject({
    id: expect.stringMatching(/^[0-9a-f]{8}$/),
    plan: 'Google AI Pro',
    readAt: formatIso(NOW),
  });
  expect(account.buckets[0]).toMatchObject({
    name: 'gemini-5h',
    family: 'gemini',
    remaining: 0.15,
    elapsed: 0.7,
    resetsAt: formatIso(afternoonEnds),
    runsOutAt: formatIso(NOW + 7.5 * MINUTE),
  });
  expect(account.buckets[2]).toMatchObject({
    name: '3p-5h',
    remaining: 1,
    elapsed: null,
    resetsAt: null,
    runsOutAt: null,
  });

  expect(cli(['quota']).stdout).toMatch(/Gemini 5h △ .* 15% +15% too fast/);
  const { stdout } = cli(['quota'], { env: { COLUMNS: '80' } });
  expect(stdout).toMatch(/^ +0% │ ?█{15,}.? ?[⡀⠄⠂⠁]? /m);
  expect(Math.max(...stdout.split('\n').map((line) => stringWidth(line)))).toBeLessThan(80);
  expect(cli(['quota', '--ascii']).stdout).toMatch(/^[\0-\x7f]+0% \| ?#{15,}[\0-\x7f]+$/);

  expect(gate('Flash', 20)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^not enough: Gemini 5h has 15% left.*\n$/),
  });
  expect(
    [gate('flash', 15), gate('argon', 20), gate('Claude Opus 4.6', 74), gate('gpt', 75), gate('banana', 1)].map(
      ({ status }) => status,
    ),
  ).toEqual([0, 1, 0, 1, 2]);
});

test('a window that has reset since its reading says so, and counts as full', () => {
  refresh(withQuota({ 'gemini-5h': [0, NOW - MINUTE], 'gemini-weekly': [0.8, NOW + DAY] }, idle, NOW - 10 * MINUTE));
  expect(cli(['quota']).stdout).toMatch(/read 1\dm ago.*Gemini 5h +has reset/s);
  expect(gate('gemini', 50).status).toBe(0);
});

test('the account seen last comes first and answers the gate; unknown is not enough', () => {
  const send = (email: string, left?: number) =>
    refresh(withQuota({ 'gemini-5h': [left, NOW + HOUR] }, { email }, NOW));
  const lefts = () => json('quota').accounts.map(({ buckets }) => buckets[0].remaining);
  send('a@example.org', 0);
  expect(send('b@example.org', 1)).not.toContain('spent');
  expect([lefts(), gate('pro', 50).status]).toEqual([[1, 0], 0]);
  send('a@example.org', 0);
  expect([lefts(), gate('pro', 50).status]).toEqual([[0, 1], 1]);
  send('c@example.org', undefined);
  expect([lefts()[0], gate('pro', 0).status]).toEqual([null, 3]);
});

test('an account without quota gets no history, and no answer from the one before it', () => {
  refresh(withQuota({ 'gemini-5h': [0.9, NOW + HOUR] }, {}, NOW));
  refresh(payload({ quota: undefined, email: undefined }));
  expect(gate('flash', 50).status).toBe(0);
  refresh(payload({ quota: {}, email: 'lee@example.org' }));
  expect([json('quota').accounts.length, gate('flash', 50).status]).toEqual([1, 3]);
});

describe('one session', () => {
  const weekly = (left: number, minutesAgo: number, fields = {}) =>
    withQuota({ 'gemini-weekly': [left, NOW + HOUR] }, { ...idle, ...fields }, NOW - minutesAgo * MINUTE);

  test('is spent when the window after a spent one runs out too, and is told again', { tags: 'posix' }, async () => {
    const notices = hearNotices({ on: ['quota'], quotaPercent: [0] });
    const send = (left: number, resetsAt: number, at: number) =>
      refresh(withQuota({ 'gemini-5h': [left, resetsAt] }, {}, at));
    send(0, NOW - 2 * HOUR, NOW - 3 * HOUR);
    expect(send(0.62, NOW + 3 * HOUR, NOW - HOUR)).toContain('62% left');
    expect(send(0, NOW + 3 * HOUR, NOW)).toContain('5h quota is spent');
    expect(gate('flash', 10).status).toBe(1);
    expect(await notices()).toEqual(Array(2).fill(expect.stringContaining('quota: Gemini 5h quota is spent')));
  });

  test('shows a rise at once, and the figures of a new plan whenever its label comes', () => {
    const ultra = { plan_tier: 'Google AI Ultra' };
    const bars = [weekly(0, 9), weekly(0.98, 8), weekly(0.81, 7), weekly(0, 6), weekly(0.81, 5)]
      .concat([weekly(0.3, 4), weekly(0.3, 3, ultra), weekly(0.95, 2, ultra)])
      .map((sent) => /spent|\d+% left/.exec(refresh(sent))?.[0]);
    expect(bars).toEqual(['spent', '98% left', '81% left', 'spent', '81% left', '30% left', '30% left', '95% left']);
    expect([gate('flash', 90).status, json('quota').accounts[0].plan]).toEqual([0, 'Google AI Ultra']);
  });

  test('is told once of each event in a window, through a small rise and a drifting reset', {
    tags: 'posix',
  }, async () => {
    const notices = hearNotices({ on: ['quota', 'forecast'] });
    const send = (left: number, minutes: number) =>
      refresh(
        withQuota({ 'gemini-weekly': [left, NOW + 4 * DAY + minutes * 3 * SECOND] }, {}, NOW + (minutes - 90) * MINUTE),
      );
    expect([send(0.18, 0), send(0.185, 40), send(0.18, 80)].join()).toMatch(/18% left.*19% left.*18% left/s);
    expect((await notices()).map((notice) => notice.split(':')[0]).sort()).toEqual(['forecast', 'quota']);
  });

  test('has a figure as old as its fetch, however often it is drawn', () => {
    expect(refresh(weekly(0.7, 48))).not.toContain('ago');
    expect(refresh(weekly(0.7, 0))).toContain('70% left');
    expect(gate('flash', 10, '--max-age', '1h').status).toBe(0);
    expect(gate('flash', 10)).toMatchObject({ status: 3, stdout: expect.stringMatching(/last read (48|49|5\d)m ago/) });
    expect(json('quota').accounts[0].readAt).toBe(formatIso(NOW - 48 * MINUTE));
    expect(refresh(weekly(0.69, 0))).not.toContain('ago');
  });

  test('is known to be locked out until the reset, however old the reading', () => {
    refresh(weekly(0, 40));
    expect(refresh(weekly(0, 0))).not.toContain('ago');
    expect(gate('flash', 10).status).toBe(1);
  });

  test('loses nothing to a payload dated 60 days ahead', () => {
    refresh(weekly(0.5, 30, { email: 'lee@example.org' }));
    refresh(weekly(0.8, 20));
    const before = filesIn(`${STATE}/quota`);
    refresh(withQuota({ 'gemini-weekly': [0.7, NOW + 61 * DAY] }, {}, NOW + 60 * DAY));
    expect(filesIn(`${STATE}/quota`)).toEqual(expect.arrayContaining(before));
    expect(gate('flash', 10)).toMatchObject({ status: 3, stdout: expect.stringContaining('clock') });
    expect(refresh(weekly(0.6, 0))).toContain('60% left');
    expect([gate('flash', 10).status, json('quota').accounts.length]).toEqual([0, 2]);
  });
});

test.each<[string, (at: number) => object]>([
  ['a disabled bucket', () => ({ quota: { 'gemini-5h': { remaining_fraction: 1, disabled: true } } })],
  ['untouched buckets', (at) => withQuota({ 'gemini-5h': [1, NOW + 4 * HOUR] }, {}, at)],
  ['another plan', (at) => withQuota({ 'gemini-5h': [0.9, NOW + HOUR] }, { plan_tier: 'Starter' }, at)],
])('an idle session that repeats %s does not override a newer fetch', { tags: 'posix' }, async (_, old) => {
  const idle = startAgy();
  const busy = startAgy();
  await idle.show(payload(old(NOW - 9 * MINUTE)));
  await busy.show(withQuota({ 'gemini-5h': [0.05, NOW + HOUR] }, {}, NOW));
  expect(await idle.show(payload(old(NOW)))).toContain('5% left');
  expect([gate('flash', 10).status, json('quota').accounts[0].plan]).toEqual([1, 'Google AI Pro']);
});
