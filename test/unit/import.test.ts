import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { translate, WIDGETS } from '../../src/cli/import/translate';
import { parseConfig } from '../../src/config/config';
import { draw } from '../support/bar';
import { model, withQuota } from '../support/payloads';

const widgets = (...list: (string | object)[]) => list.map((each) => (typeof each === 'string' ? { id: each } : each));
const quota = (window: string, more = {}) => ({ type: 'quota', family: 'gemini', window, ...more });

test('every widget in the table makes a valid config', () => {
  const needed: Record<string, object> = { customText: { text: 'prod' }, exec: { cmd: 'node -v' } };
  const { rows, leftOut } = translate({ widgets: Object.keys(WIDGETS).map((id) => ({ id, ...needed[id] })) });
  expect([parseConfig(JSON.stringify({ rows })).problems, leftOut]).toEqual([[], []]);
});

// biome-ignore format: a table
test.each<[(string | object)[], unknown[], string[]?]>([
  [['fiveHourPct', 'fiveHourReset'], [quota('5h', { meter: false })]],
  [['fiveHourPct', 'fiveHourBar', 'weeklyPct', 'weeklyReset'], [{ type: 'quota', family: 'gemini' }]],
  [['weeklyBar', 'model', 'fiveHourBar'], [quota('weekly'), 'model', quota('5h')]],
  [[{ id: 'fiveHourBar', label: 'now' }, 'weeklyBar'], [quota('5h', { label: 'now' }), quota('weekly')]],
  [['quota', 'thirdPartyFiveHour', 'thirdPartyWeekly', 'argonReset', 'argonWeekly'], [{ type: 'quota', window: 'binding' }, { type: 'quota', family: '3p' }, quota('weekly', { family: 'argon' })]],
  [['git', 'gitChanges', 'gitFiles', 'gitWorktree'], [{ type: 'git', lines: true, counts: true }]],
  [['contextPct', { id: 'contextTokens', warn: 50, crit: 70 }], ['context'], ['contextTokens.warn', 'contextTokens.crit']],
  [['contextPct', { id: 'context', compactionLimit: 400_000, bold: false }], [{ type: 'context', meter: true }]],
  [[{ id: 'weekly', warn: 50, crit: 20, color: [0, 16, 255] }], [quota('weekly', { warn: 50, alarm: 20, bg: '#0010ff' })]],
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
  [{ layout: 'classic', powerline: { separators: ['E0BC'], startCaps: ['E0BA'] } }, { style: 'plain' }],
  [{ layout: 'pills', powerline: { separators: ['e0b0'] } }, { style: 'arrows' }],
  [{ powerline: { separators: ['E0BC'] } }, { style: 'slants' }],
  [{ powerline: { enabled: false, separators: ['E0BC'] } }, { style: 'plain' }],
  [{ theme: 'dark-nocturne' }, { theme: 'dracula' }],
  [{ theme: 'dark-metro' }, { theme: 'tokyo-night' }],
  [{ theme: 'light-cream' }, { theme: 'catppuccin-latte' }],
  [{ theme: 'dark-nord', customTheme: { base: 'dark-metro', colors: { git: 'red' } } }, { theme: 'nord' }],
  [{ theme: 'custom', customTheme: { name: 'Mine', colors: { model: [1, 2, 255], git: 'aa00cc', meta: '9,8,7', warn: [0, 0, 256], caution: 208 } } }, { 'colors.accent': '#0102ff', 'colors.branch': '#aa00cc', 'colors.muted': '#090807' }, ['customTheme.colors.warn', 'customTheme.colors.caution']],
  [{ quotaMode: 'used', resetFormat: 'time', meterStyle: 'shade' }, { 'segments.quota.show': 'used', 'segments.quota.time': '24h', meter: 'shade' }],
  [{ resetFormat: 'both', clock: { hour12: true }, meterStyle: 'pips' }, { 'segments.quota.time': '12h' }, ['meterStyle pips']],
  [{ $schema: 'schema.json', theme: 'Dark-Aurora', language: 'en', layout: 'pills', quotaMode: 'remaining', resetFormat: 'countdown', pacing: true, clock: { timeZone: '' }, thresholds: { quotaWarn: 30, contextWarn: 70 } }, {}],
  [{ ascii: true, language: 'zh', pacing: false }, { glyphs: 'ascii', language: 'zh', 'segments.quota.pace': false }],
  [{ thresholds: { contextWarn: 60, quotaWarn: 45, quotaCrit: 500 } }, { 'segments.quota.warn': 45 }, ['thresholds.contextWarn', 'thresholds.quotaCrit']],
  [{ ascii: false, emojis: false, minimalist: true, language: 'tlh' }, {}, ['minimalist', 'language tlh']],
])('the settings %j', (theirs, ours, leftOut = []) => {
  const translation = translate({ ...theirs });
  expect([Object.fromEntries(translation.settings), translation.leftOut]).toEqual([ours, leftOut]);
});

test('their 5-hour and weekly widgets show Gemini while Claude is in use', () => {
  const { rows } = translate({
    widgets: widgets('fiveHourPct', 'weeklyPct', 'thirdPartyFiveHour', 'thirdPartyWeekly'),
  });
  const shares = { 'gemini-5h': 0.61, 'gemini-weekly': 0.72, '3p-5h': 0.83, '3p-weekly': 0.94 };
  const bar = draw(withQuota(shares, { model: model('Claude Opus 4.6'), terminal_width: 400 }), { rows });
  expect(bar.match(/\d+% left/g)).toEqual(['61% left', '72% left', '83% left', '94% left']);
});

const real = process.env.AGY_GLANCE_POWERLINE ?? '';
describe.runIf(real)('their real configs', () => {
  const translated = (name: string) => translate(JSON.parse(readFileSync(join(real, name), 'utf8')));

  test('the default one has no choice and no loss', () => {
    const { settings, leftOut } = translated('default.json');
    expect([settings.size, leftOut]).toEqual([0, []]);
  });

  test('the demo loses only what was chosen and we lack', () => {
    const { settings, leftOut } = translated('demo.json');
    expect(Object.fromEntries(settings)).toEqual({ theme: 'glance', style: 'plain', 'segments.quota.time': '24h' });
    expect(leftOut.join(', ')).toBe(
      'theme dark-mono, rowGap, alignment spread, overflow wrap, zeroFiveHourWhenWeeklyEmpty, gradient mono, tokensMonth, clock, ram, os, thirdPartyFiveHour.showDisabled',
    );
  });

  test('the custom theme keeps all its colours', () => {
    const { settings, leftOut } = translated('custom-theme.json');
    expect([settings.get('colors.good'), leftOut]).toEqual(['#50fa7b', ['customTheme.base dark-ocean']]);
  });
});
