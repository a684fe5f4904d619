import type { Command } from 'commander';
import { type AccountReport, reportOn } from '../../quota/report';
import { loadConfig } from '../../sources/config-file';
import { lastSeenId, loadAccounts } from '../../sources/history';
import { hidesPlan } from '../../system/environment';
import { duration, percent } from '../arguments';
import { say } from '../terminal';
import { type GateOptions, runGate } from './gate';
import { quotaJson } from './json';
import { drawAccount } from './table';

interface Options extends GateOptions {
  ascii?: boolean;
}

function loadReports(now: number): AccountReport[] {
  const reports = loadAccounts(now).map((account) => reportOn(account, now));
  return hidesPlan() ? reports.map((report) => ({ ...report, plan: undefined })) : reports;
}

function showAccounts(reports: AccountReport[], { ascii }: Options, now: number): void {
  if (reports.length === 0) {
    say(
      'No readings yet. Run `agy-glance init`, then start agy and sign in:',
      'the bar records your quota as it refreshes. API keys have no quota.',
    );
    return;
  }
  const config = { ...loadConfig() };
  if (ascii) config.glyphs = 'ascii';
  say(reports.map((report) => drawAccount(report, config, now).join('\n')).join('\n\n'));
}

function quota(options: Options): void {
  const now = Date.now();
  const reports = loadReports(now);
  const asksForGate = [options.model, options.min, options.maxAge].some((value) => value !== undefined);
  if (asksForGate) {
    const current = reports.find(({ id }) => id === lastSeenId());
    runGate(current?.windows ?? [], options, now);
  } else if (options.json) {
    say(quotaJson(reports));
  } else {
    showAccounts(reports, options, now);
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
