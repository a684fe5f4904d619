import { type Command, Option } from 'commander';
import { formatDay, startOfDay } from '../../basics/calendar';
import { Failure, USAGE } from '../../basics/failure';
import { settingsFiles } from '../../install/record';
import { loadConfig } from '../../sources/config-file';
import { wholeLedger } from '../../sources/turns';
import { conversationFolders, type Library, loadLibrary } from '../../sources/usage/conversations';
import { homeFolder } from '../../system/paths';
import { plural } from '../../text/numbers';
import { SKIP_CAUSES } from '../../usage/conversation';
import { GROUPINGS, type Grouping, type Query, tokenReport } from '../../usage/report';
import { choiceOption } from '../arguments';
import { say } from '../terminal';
import { usageCsv } from './csv';
import { day } from './dates';
import { usageTable } from './table';
import { turnsJson, turnsTable } from './turns';
import { withWeeklyQuota } from './weekly';

interface Options {
  by?: Grouping;
  since?: number;
  until?: number;
  turns?: boolean;
  json?: boolean;
  csv?: boolean;
}

const DEFAULT_DAYS = { tokens: 30, turns: 7 };
/** A read that is over sooner needs no progress line. */
const PROGRESS_AFTER_MS = 400;
const PROGRESS_EVERY_MS = 100;

function queryFor({ by = 'day', since, until, turns }: Options, now: number): Query {
  const days = turns ? DEFAULT_DAYS.turns : DEFAULT_DAYS.tokens;
  const end = until === undefined ? Infinity : startOfDay(until, 1);
  const start = since ?? startOfDay(until ?? now, 1 - days);
  if (start >= end) throw new Failure('--since is after --until, so no day is left.', USAGE);
  return { by, since: start, until: end, home: homeFolder() };
}

async function loadWithProgress(): Promise<Library> {
  const { stderr } = process;
  let nextUpdate = performance.now() + PROGRESS_AFTER_MS;
  const library = await loadLibrary(conversationFolders(settingsFiles()), (done, all) => {
    if (!stderr.isTTY || performance.now() < nextUpdate) return;
    nextUpdate = performance.now() + PROGRESS_EVERY_MS;
    stderr.write(`\rReading conversations: ${done} of ${all}`);
  });
  if (stderr.isTTY) stderr.write('\r\x1b[K');
  return library;
}

function describeSkipped({ skipped }: Library): string | undefined {
  const causes = SKIP_CAUSES.filter((cause) => skipped[cause]);
  if (causes.length === 0) return undefined;
  const count = causes.reduce((sum, cause) => sum + (skipped[cause] ?? 0), 0);
  const summary = `Skipped ${plural(count, 'file')}: ${causes.map((cause) => `${skipped[cause]} ${cause}`).join(', ')}.`;
  if (!skipped.unfamiliar) return summary;
  return `${summary}\nagy may have changed its format, so tokens are missing here. Look for a newer agy-glance.`;
}

function describeNothing({ conversations }: Library, { since }: Query): string {
  if (conversations.length > 0)
    return `No tokens were used in those days, from ${formatDay(since)}. --since goes further back.`;
  return "No conversation of agy's could be read. If its settings are elsewhere, name them with `agy-glance init --settings`.";
}

async function reportTokens(options: Options, query: Query, now: number): Promise<void> {
  const library = await loadWithProgress();
  const report = withWeeklyQuota(tokenReport(library.conversations, query), wholeLedger(query.since, now), query);
  const skipped = describeSkipped(library);

  if (options.json) {
    const { by } = query;
    say(JSON.stringify({ version: 1, by, ...report, skipped: skipped ? library.skipped : undefined }, null, 2));
  } else if (options.csv) {
    say(...usageCsv(report));
  } else if (report.rows.length === 0) {
    say(describeNothing(library, query));
  } else {
    say(...usageTable(report, query.by, loadConfig()));
  }
  if (skipped) process.stderr.write(`${skipped}\n`);
  // A script must not take a format that we can't read for no usage.
  if (library.skipped.unfamiliar && report.total.calls === 0) process.exitCode = 1;
}

function reportTurns(options: Options, query: Query, now: number): void {
  const turns = wholeLedger(query.since, now).turns.filter(({ startedAt }) => startedAt < query.until);
  if (options.json) say(turnsJson(turns));
  else if (turns.length === 0) say('No turn was seen in those days. The bar records each turn as it ends.');
  else say(...turnsTable(turns, loadConfig(), now));
}

async function usage(options: Options): Promise<void> {
  const now = Date.now();
  const query = queryFor(options, now);
  if (options.turns) reportTurns(options, query, now);
  else await reportTokens(options, query, now);
}

export function addUsage(program: Command): void {
  program
    .command('usage')
    .description('show where your tokens and quota went')
    .addOption(choiceOption('--by <what>', 'group by this (default: day)', GROUPINGS))
    .option('--since <date>', 'from this day: 2026-06-28, today, or 7d for the last seven (default: 30d)', day)
    .option('--until <date>', 'up to and including this day', day)
    .addOption(new Option('--turns', 'list recent turns, and the quota that each spent').conflicts(['by', 'csv']))
    .option('--json', 'print JSON')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .action(usage);
}
