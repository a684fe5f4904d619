import { expect, test } from 'vitest';
import { HOUR } from '../../../src/basics/units';
import { reportOn, type StoredWindow } from '../../../src/quota/report';
import type { Track } from '../../../src/quota/track';
import { aTrack, NOW } from '../../support/rules';

const anHourAgo = { confirmedAt: NOW - HOUR };

test.each<[string, Partial<Track>, Partial<StoredWindow>]>([
  ['a window stands as it did when it was read', anHourAgo, { status: 'running', elapsed: 0.6, readAt: NOW - HOUR }],
  [
    'a window that has reset since says so, and keeps its figure',
    { ...anHourAgo, resetsAt: NOW },
    { status: 'expired', remaining: 0.6 },
  ],
  ['an untouched window never expires', { ...anHourAgo, remaining: 1, resetsAt: NOW }, { status: 'untouched' }],
  [
    'a fetch dated in the future stands as of now',
    { confirmedAt: NOW + 2 * HOUR },
    { status: 'running', elapsed: 0.8 },
  ],
  ['a window brings its history, for the chart', { trail: [[NOW, 0.6]] }, { trail: [[NOW, 0.6]] }],
])('%s', (_, fields, expected) => {
  expect(reportOn({ id: 'work', tracks: [aTrack(fields)] }, NOW).windows).toMatchObject([expected]);
});

test('a report names the account, its plan and when it was read', () => {
  const report = reportOn({ id: 'work', plan: 'Pro', tracks: [aTrack(anHourAgo)] }, NOW);
  expect(report).toMatchObject({ id: 'work', plan: 'Pro', readAt: NOW - HOUR });
});

test.each([
  ['Gemini comes first, then Argon, then Claude/GPT', ['gemini-weekly', 'gemini-argon-wtu-weekly', '3p-5h']],
  ['unfamiliar buckets come last, by name', ['3p-weekly', '1st-weekly', 'team-5h']],
  ["a family's shorter window comes first", ['gemini-5h', 'gemini-daily', 'gemini-weekly']],
])('%s', (_, names) => {
  for (const sent of [names, names.toReversed()]) {
    const report = reportOn({ id: 'work', tracks: sent.map((name) => aTrack({ name })) }, NOW);
    expect(report.windows.map(({ name }) => name)).toEqual(names);
  }
});
