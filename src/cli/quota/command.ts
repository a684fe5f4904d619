import type { Command } from 'commander';
import { EXIT_USAGE, Failure } from '../../basics/failure';
import type { Config } from '../../config/config';
import { readInstallations } from '../../install/installations';
import { loadConfig } from '../../sources/config-file';
import { loadAccounts } from '../../sources/quota-history';
import { hidesPlan } from '../../system/environment';
import type { Summary } from '../../usage/summary';
import { choiceOption, duration, examples, percent } from '../arguments';
import { LINE_FORMATS, type LineFormat } from '../other-bars';
import { currentSummary } from '../read-usage';
import { say } from '../terminal';
import { accountLabel, chooseAccount, fullReport, modelLastUsedOn, standingOn } from './account';
import { type GateOptions, refuseUnknownModel, reportUnwritableState, runGate } from './gate';
import { importAnswer } from './import';
import { quotaLine } from './line';
import { drawReport, quotaJson } from './report';

interface QuotaFlags extends Partial<GateOptions> {
  json?: boolean;
  ascii?: boolean;
  account?: string;
  import?: string;
  line?: LineFormat;
}

/** The options of the gate (the `--model X --min N` check), if requested. With `--line`, `--model` is not a check. */
function gateIn(options: QuotaFlags): GateOptions | undefined {
  const { model, min, maxAge, wait, timeout, json, line } = options;
  if (line || [model, min, maxAge, wait, timeout].every((value) => value === undefined)) return undefined;
  if (json) throw new Failure('The check answers by its exit code, and takes no --json.', EXIT_USAGE);
  if (model === undefined || min === undefined) {
    throw new Failure(
      'The check takes --model and --min together:\nagy-glance quota --model flash --min 20',
      EXIT_USAGE,
    );
  }
  if (timeout !== undefined && !wait) throw new Failure('--timeout goes with --wait.', EXIT_USAGE);
  return { model, min, maxAge, wait, timeout };
}

const paysByApiKey = ({ conversations }: Summary) => Object.values(conversations).some((each) => each?.isPaid);

function describeNoReadings(only: string | undefined, summary: Summary, config: Config): string[] {
  if (only !== undefined) return [`Account ${accountLabel(only, config)} has no reading yet.`];
  if (paysByApiKey(summary)) {
    return [
      'You use an API key, so you have no quota: you pay for each call.',
      '`agy-glance usage --by month` shows what that comes to. To be told when you pass a monthly budget:',
      `  agy-glance config set segments.usage '{ "period": "month", "unit": "dollars", "budget": 50 }'`,
    ];
  }
  const firstStep = readInstallations().length > 0 ? 'Start agy' : 'Run `agy-glance init`, then start agy';
  return [
    `No readings yet. ${firstStep} and sign in:`,
    'the bar records your quota as it refreshes. API keys have no quota.',
    '`agy-glance usage` shows what their calls cost.',
  ];
}

async function showAccounts(only: string | undefined, options: QuotaFlags, config: Config): Promise<void> {
  const accounts = loadAccounts(Date.now()).filter(({ id }) => only === undefined || id === only);
  if (accounts.length === 0 && options.json) return say(quotaJson([], config));
  const summary = await currentSummary(config);
  const standings = accounts.map((account) => ({
    account,
    ...standingOn(account, modelLastUsedOn(account.id), summary, config),
  }));
  const reports = standings.map(({ account, ...standing }) => ({
    ...fullReport(account, standing),
    plan: hidesPlan() ? undefined : account.plan,
  }));
  const [first] = standings;
  if (!first) return say(...describeNoReadings(only, summary, config));
  say(...(options.json ? [quotaJson(reports, config)] : drawReport(reports, first.verdict, config, first.now)));
}

async function quota(options: QuotaFlags): Promise<void> {
  const config = loadConfig();
  if (options.ascii) config.glyphs = 'ascii';
  const gate = gateIn(options);
  if (gate && reportUnwritableState()) return;
  let account = chooseAccount(options.account, config);
  if (options.model !== undefined) refuseUnknownModel(options.model, account);
  if (options.import !== undefined) account = await importAnswer(options.import, account, config);

  if (gate) {
    await runGate(account, gate, config);
  } else if (options.line) {
    say(await quotaLine(options.line, account, options.model, config));
  } else if (options.json || options.import === undefined) {
    await showAccounts(options.account === undefined ? undefined : account, options, config);
  }
}

export function addQuota(program: Command): void {
  const line = choiceOption('--line <format>', 'print one line for another bar', LINE_FORMATS);
  line.conflicts(['json', 'min', 'maxAge', 'wait', 'timeout']);
  program
    .command('quota')
    .description('show the quota of every account, or check that a model has enough')
    .option('--json', 'print JSON')
    .option('--ascii', 'draw with ASCII only')
    .option('--account <name>', 'a name from the config, or an id (default: the one last seen under this HOME)')
    .option('--model <text>', "check this model or family: exit 0 enough, 1 not enough, 3 we can't tell")
    .option('--min <percent>', 'the share that each of its windows must have left', percent)
    .option('--max-age <time>', 'the oldest reading to trust (default: 30m)', duration)
    .option('--wait', 'block while there is too little: exit 0 enough, 1 timed out, 3 never read')
    .option('--timeout <time>', 'how long to wait (default: 6h)', duration)
    .option('--import <file>', "record an answer of agy's /usage, in JSON; - is stdin")
    .addOption(line)
    .addHelpText('after', examples(['quota', 'quota --model flash --min 20', 'quota --line tmux']))
    .action(quota);
}
