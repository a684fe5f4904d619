import { expect, test } from 'vitest';
import { WIDGETS } from '../../src/cli/import/tables';
import { translate } from '../../src/cli/import/translate';
import { parseConfig } from '../../src/config/config';

const widgets = (...list: (string | object)[]) => list.map((each) => (typeof each === 'string' ? { id: each } : each));
const quota = (window: string, more = {}) => ({ type: 'quota', window, ...more });

test('every widget in the table makes a valid config', () => {
  const needed: Record<string, object> = { customText: { text: 'prod' }, exec: { cmd: 'node -v' } };
  const { rows, leftOut } = translate({ widgets: Object.keys(WIDGETS).map((id) => ({ id, ...needed[id] })) });
  expect([parseConfig(JSON.stringify({ rows })).problems, leftOut]).toEqual([[], []]);
});

// biome-ignore format: a table
test.each<[(string | object)[], unknown[], string[]?]>([
  [['fiveHourPct', 'fiveHourReset'], [quota('5h', { meter: false })]],
  [['fiveHourPct', 'fiveHourBar', 'weeklyPct', 'weeklyReset'], ['quota']],
  [['weeklyBar', 'model', 'fiveHourBar'], [quota('weekly'), 'model', quota('5h')]],
  [[{ id: 'fiveHourBar', label: 'now' }, 'weeklyBar'], [quota('5h', { label: 'now' }), quota('weekly')]],
  [['quota', 'thirdPartyFiveHour', 'thirdPartyWeekly', 'argonReset', 'argonWeekly'], [quota('binding'), { type: 'quota', family: '3p' }, quota('weekly', { family: 'argon' })]],
  [['git', 'gitChanges', 'gitFiles', 'gitWorktree'], [{ type: 'git', lines: true, counts: true }]],
  [['contextPct', { id: 'contextTokens', warn: 50, crit: 70 }], [{ type: 'context', warn: 50, alarm: 70 }]],
  [['tasks', 'mode'], ['subagents', 'tasks', 'mode', 'vim']],
  [[{ id: 'tokensToday', budget: '20M' }, 'tokensWeek'], [{ type: 'usage', budget: 2e7 }, { type: 'usage', period: 'week' }]],
  [[{ id: 'customText', text: 'a' }, { id: 'customText', text: 'b' }], [{ type: 'text', text: 'a' }, { type: 'text', text: 'b' }]],
  [[{ id: 'model', color: 'rgb(255, 136, 0)', textColor: 'Black' }], [{ type: 'model', bg: '#ff8800', fg: 'black' }]],
  [[{ id: 'cwd', color: 'git' }], [{ type: 'path', bg: '#f0a3d0' }]],
  [['model', { id: 'exec', cmd: null, timeout: 2000 }, { id: 'customText', text: '' }], ['model'], ['exec with nothing to show', 'customText with nothing to show']],
  [[{ id: 'model', color: 'sunset', maxWidth: -1, bold: true }, 'gitSha', 'constructor'], ['model'], ['model.color', 'model.maxWidth', 'model.bold', 'gitSha', 'constructor']],
])('the widgets %j', (theirs, row, leftOut = []) => {
  const translation = translate({ widgets: widgets(...theirs) });
  expect([translation.rows, translation.leftOut]).toEqual([[row], leftOut]);
});

// biome-ignore format: a table
test.each<[object, object, string[]?]>([
  [{ theme: 'dark-nord' }, { theme: 'nord' }],
  [{ theme: 'light-solarized' }, { theme: 'solarized-light' }],
  [{ theme: 'light-paper' }, { theme: 'glance-light' }, ['theme light-paper']],
  [{ theme: 'custom', customTheme: { base: 'dark-dracula', colors: { caution: '#ff0', warn: 'red' } } }, { theme: 'dracula', 'colors.warn': '#ff0', 'colors.alarm': 'red' }],
  [{ layout: 'lines', powerline: { separators: ['E0B0'] } }, { style: 'plain' }],
  [{ layout: 'classic', powerline: { separators: ['e0b4'] } }, { style: 'pills' }],
  [{ ascii: true, language: 'zh', pacing: false }, { glyphs: 'ascii', language: 'zh', 'segments.quota.pace': false }],
  [{ thresholds: { contextWarn: 60, contextCrit: 500 } }, { 'segments.context.warn': 60 }, ['thresholds.contextCrit']],
  [{ ascii: false, emojis: true, minimalist: false, language: 'tlh' }, {}, ['emojis', 'language tlh']],
])('the settings %j', (theirs, ours, leftOut = []) => {
  const translation = translate({ ...theirs });
  expect([Object.fromEntries(translation.settings), translation.leftOut]).toEqual([ours, leftOut]);
});
