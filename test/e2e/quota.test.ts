import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { DAY, formatIso, HOUR, MINUTE, SECOND } from '../../src/text/time';
import { cli, install, json } from '../support/machine';
import { payload, withQuota } from '../support/payloads';

const NOW = Math.floor(Date.now() / SECOND) * SECOND;
const gate = (model: string, min: number, ...more: string[]) =>
  cli(['quota', '--model', model, '--min', String(min), ...more]);

test('with no readings, says how to get one', () => {
  expect(cli(['quota'])).toMatchObject({ status: 0, stdout: expect.stringContaining('start agy') });
  expect([json('quota'), gate('flash', 1).status]).toEqual([{ version: 1, accounts: [] }, 3]);
});

test('a replayed day gives the right warnings, chart and exit codes', () => {
  const refresh = install();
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
        {},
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
  expect(burst[3]).toMatch(/▲ 5h .*45% left.*out ~/);
  expect(burst[6]).toMatch(/▲ 5h .*15% left.*out ~.*Claude\/GPT 74% left/);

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

  const { stdout } = cli(['quota']);
  expect(stdout).toMatch(/Gemini 5h ▲ .* 15% +15 over .*~/);
  expect(stdout).toMatch(/^ +0% │ ?█{15,}.?░+ *·+/m);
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
  install()(withQuota({ 'gemini-5h': [0, NOW - MINUTE], 'gemini-weekly': [0.8, NOW + DAY] }, {}, NOW - 10 * MINUTE));
  expect(cli(['quota']).stdout).toMatch(/read 10m ago.*Gemini 5h +reset since read/s);
  expect(gate('gemini', 50).status).toBe(0);
});

test('the account seen last comes first and answers the gate; unknown is not enough', () => {
  const refresh = install();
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
  const refresh = install();
  refresh(withQuota({ 'gemini-5h': [0.9, NOW + HOUR] }, {}, NOW));
  refresh(payload({ quota: undefined, email: undefined }));
  expect(gate('flash', 50).status).toBe(0);
  refresh(payload({ quota: {}, email: 'lee@example.org' }));
  expect([json('quota').accounts.length, gate('flash', 50).status]).toEqual([1, 3]);
});
