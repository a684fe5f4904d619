import { expect, test } from 'vitest';
import { HOUR } from '../../../src/basics/time';
import type { BucketHistory } from '../../../src/quota/history';
import type { ReportedWindow } from '../../../src/quota/report';
import { aHistory, NOW, reportAt } from '../../support/rules';

const anHourAgo = { readAt: NOW - HOUR };

test.each<[string, Partial<BucketHistory>, Partial<ReportedWindow>]>([
  ['a window stands as of now', anHourAgo, { status: 'running', elapsed: 0.8, readAt: NOW - HOUR }],
  ['and also as it was read', anHourAgo, { asRead: expect.objectContaining({ elapsed: 0.6 }) }],
  [
    'its rate leads somewhere without a forecast',
    {},
    { runsOutAt: undefined, trend: { leftAtReset: expect.closeTo(0.5) } },
  ],
  [
    'a rate that the forecast does not yet believe leads nowhere, so that the two never disagree',
    { remaining: 0.49, resetsAt: NOW + 3.5 * HOUR },
    { runsOutAt: undefined, trend: undefined },
  ],
  [
    'after a pause, the rate is the average until now',
    { remaining: 0.9, resetsAt: NOW + HOUR, readAt: NOW - 3.8 * HOUR },
    { trend: { leftAtReset: expect.closeTo(0.875) } },
  ],
  [
    'a window that has reset since says so, and keeps its figure',
    { ...anHourAgo, resetsAt: NOW },
    { status: 'expired', remaining: 0.6 },
  ],
  ['an untouched window never expires', { ...anHourAgo, remaining: 1, resetsAt: NOW }, { status: 'untouched' }],
  ['a fetch dated in the future stands as of now', { readAt: NOW + 2 * HOUR }, { status: 'running', elapsed: 0.8 }],
  ['a window brings its history, for the chart', { timeline: [[NOW, 0.6]] }, { timeline: [[NOW, 0.6]] }],
])('%s', (_, fields, expected) => {
  expect(reportAt({ id: 'work', histories: [aHistory(fields)] }, NOW).windows).toMatchObject([expected]);
});

test('a report names the account, its plan and when it was read', () => {
  const report = reportAt({ id: 'work', plan: 'Pro', histories: [aHistory(anHourAgo)] }, NOW);
  expect(report).toMatchObject({ id: 'work', plan: 'Pro', readAt: NOW - HOUR });
});

test.each([
  ['Gemini comes first, then Argon, then Claude/GPT', ['gemini-weekly', 'gemini-argon-wtu-weekly', '3p-5h']],
  ['unfamiliar buckets come last, by name', ['3p-weekly', '1st-weekly', 'team-5h']],
  ["a family's shorter window comes first", ['gemini-5h', 'gemini-daily', 'gemini-weekly']],
])('%s', (_, names) => {
  for (const sent of [names, names.toReversed()]) {
    const report = reportAt({ id: 'work', histories: sent.map((name) => aHistory({ name })) }, NOW);
    expect(report.windows.map(({ name }) => name)).toEqual(names);
  }
});
