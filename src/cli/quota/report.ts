// What `agy-glance quota` prints: whether the user can go on, and then each account.

import { accountNameIn, type Config, quotaOptionsOf } from '../../config/config';
import { glyphsFor } from '../../look/glyphs';
import { isFromTheFuture } from '../../quota/account';
import { judge } from '../../quota/judgement';
import type { AccountReport } from '../../quota/report';
import { isKnown, lowEnd } from '../../quota/window';
import { formatDuration, formatIso } from '../../text/time';
import { ENGLISH_WORDS } from '../../text/words';
import type { Verdict } from '../../usage/verdict';
import { colors, LEVEL_COLORS, terminalWidth, wrap } from '../terminal';
import { drawCharts } from './chart';
import { firstSentence, outlookSentences } from './sentences';
import { windowTable } from './table';

/** Longer lines of prose are hard to read. */
const PROSE_CELLS = 100;

const prose = (text: string) => wrap(text, Math.min(PROSE_CELLS, terminalWidth(80) - 1));

function describeAge(readAt: number | undefined, now: number): string {
  if (readAt === undefined) return 'no reading yet';
  return isFromTheFuture(readAt, now) ? 'read while the clock was wrong' : `read ${formatDuration(now - readAt)} ago`;
}

function heading({ id, plan, readAt }: AccountReport, config: Config, now: number): string[] {
  const name = accountNameIn(config, id);
  const title = name ? `Account ${name} (${id})` : `Account ${id}`;
  return prose([title, plan, describeAge(readAt, now)].filter(Boolean).join(glyphsFor(config.glyphs).dot));
}

function drawAccount(report: AccountReport, config: Config, now: number): string[][] {
  const { windows } = report;
  if (windows.length === 0) return [heading(report, config, now)];
  const judgement = judge(windows, undefined, now, quotaOptionsOf(config));
  const levelOf = (name: string) => judgement.windows.find((window) => window.name === name)?.level ?? 'calm';
  const judged = windows.map((window) => ({ ...window, level: levelOf(window.name) }));
  return [
    heading(report, config, now),
    windowTable(judged, config, now),
    outlookSentences(report, judged).flatMap(prose),
    drawCharts(judged, config, now, terminalWidth(80) - 1),
  ];
}

function headline(verdict: Verdict, config: Config, now: number): string[] {
  const { level = 'calm' } = verdict.limit ?? {};
  const paint = level === 'calm' ? String : LEVEL_COLORS[level];
  const sentence = firstSentence(verdict, { words: ENGLISH_WORDS, clock: quotaOptionsOf(config).time, now });
  return prose(sentence).map((line) => colors.bold(paint(line)));
}

/** `verdict` gives the headline. It is for the model last used on the first account. */
export function drawReport(reports: AccountReport[], verdict: Verdict, config: Config, now: number): string[] {
  const parts = [headline(verdict, config, now), ...reports.flatMap((each) => drawAccount(each, config, now))];
  return parts
    .filter((lines) => lines.length > 0)
    .flatMap((lines, position) => (position === 0 ? lines : ['', ...lines]));
}

const isoOrNull = (moment?: number) => (moment === undefined ? null : formatIso(moment));

const shareOrNull = (share?: number) => (share === undefined ? null : Number(share.toFixed(4)));

const toJson = ({ id, plan, readAt, windows, models = [] }: AccountReport, config: Config) => ({
  id,
  name: accountNameIn(config, id) ?? null,
  plan: plan ?? null,
  readAt: isoOrNull(readAt),
  buckets: windows.map((window) => ({
    name: window.name,
    family: window.family,
    remaining: window.byAgy.remaining ?? null,
    estimated: shareOrNull(window.estimated),
    estimatedLow: shareOrNull(isKnown(window) ? lowEnd(window) : undefined),
    estimateError: shareOrNull(window.error?.median),
    elapsed: shareOrNull(window.asRead.elapsed),
    resetsAt: isoOrNull(window.byAgy.resetsAt),
    runsOutAt: isoOrNull(window.lastForecast),
    fiveHourWindowsLeft: window.fiveHourWindowsLeft ?? null,
    status: window.byAgy.status,
    readAt: formatIso(window.readAt),
    worth: window.worth === undefined ? null : Number(window.worth.toFixed(2)),
    perDay: shareOrNull(window.budget?.perDay),
    spentToday: shareOrNull(window.budget?.spentToday),
  })),
  models: models.map(({ model, turnsLeft = null }) => ({ model, turnsLeft })),
});

export function quotaJson(reports: AccountReport[], config: Config): string {
  return JSON.stringify({ version: 1, accounts: reports.map((report) => toJson(report, config)) }, null, 2);
}
