import type { Command } from 'commander';
import { isKnownModel } from '../../quota/families';
import { judge } from '../../quota/gate';
import { type AccountReport, reportOn } from '../../quota/report';
import { loadConfig } from '../../sources/config-file';
import { lastSeenId, loadAccounts } from '../../sources/history';
import { hidesPlan } from '../../system/environment';
import { Failure, USAGE } from '../../text/failure';
import { findName } from '../../text/names';
import { formatIso, MINUTE } from '../../text/time';
import { duration, percent } from '../arguments';
import { say } from '../terminal';
import { drawAccount } from './table';

const EXIT_CODES = { enough: 0, 'not enough': 1, 'no fresh reading': 3 };
const DEFAULT_MAX_AGE = 30 * MINUTE;

interface Options {
  json?: boolean;
  ascii?: boolean;
  model?: string;
  min?: number;
  maxAge?: number;
}

const isoOrNull = (moment?: number) => (moment === undefined ? null : formatIso(moment));

const toJson = ({ id, plan, readAt, windows }: AccountReport) => ({
  id,
  plan: plan ?? null,
  readAt: isoOrNull(readAt),
  buckets: windows.map((window) => ({
    name: window.name,
    family: window.family,
    remaining: window.remaining ?? null,
    elapsed: window.elapsed === undefined ? null : Number(window.elapsed.toFixed(4)),
    resetsAt: isoOrNull(window.resetsAt),
    runsOutAt: isoOrNull(window.runsOutAt),
    status: window.status,
    readAt: formatIso(window.readAt),
  })),
});

function gate(
  { windows = [] }: Partial<AccountReport>,
  { model, min, maxAge = DEFAULT_MAX_AGE, json }: Options,
  now: number,
): void {
  if (model === undefined || min === undefined || json) {
    throw new Failure(
      'The check takes --model and --min together, and no --json:\nagy-glance quota --model flash --min 20',
      USAGE,
    );
  }
  if (
    !isKnownModel(model) &&
    !findName(
      model,
      windows.map(({ family }) => family),
    )
  ) {
    throw new Failure(
      `"${model}" is no model or family that we know.\nTry gemini, flash, pro, argon, claude or gpt, or a model's full name.`,
      USAGE,
    );
  }
  const { answer, reason } = judge(windows, { model, min, maxAge }, now);
  say(`${answer}: ${reason}`);
  process.exitCode = EXIT_CODES[answer];
}

function quota(options: Options): void {
  const now = Date.now();
  const reports = loadAccounts(now)
    .map((account) => reportOn(account, now))
    .map((report) => (hidesPlan() ? { ...report, plan: undefined } : report));
  if ((options.model ?? options.min ?? options.maxAge) !== undefined)
    gate(reports.find(({ id }) => id === lastSeenId()) ?? {}, options, now);
  else if (options.json) say(JSON.stringify({ version: 1, accounts: reports.map(toJson) }, null, 2));
  else if (reports.length === 0) {
    say(
      'No readings yet. Run `agy-glance init`, then start agy and sign in:',
      'the bar records your quota as it refreshes. API keys have no quota.',
    );
  } else {
    const config = { ...loadConfig(), ...(options.ascii && { glyphs: 'ascii' as const }) };
    say(reports.map((report) => drawAccount(report, config, now).join('\n')).join('\n\n'));
  }
}

export function addQuota(program: Command): void {
  program
    .command('quota')
    .description('show the quota of every account, or check that a model has enough')
    .option('--json', 'print JSON')
    .option('--ascii', 'draw with ASCII only')
    .option('--model <text>', 'check this model or family: exit 0 enough, 1 not enough, 3 no fresh reading')
    .option('--min <percent>', 'the share that each of its windows must have left', percent)
    .option('--max-age <time>', 'the oldest reading to trust (default: 30m)', duration)
    .action(quota);
}
