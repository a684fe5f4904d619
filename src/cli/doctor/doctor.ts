import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { defaultSettingsFile } from '../../install/agy-settings';
import { readInstallations } from '../../install/installations';
import { isSameFile } from '../../install/recognize';
import { describeError } from '../../system/last-error';
import { examples } from '../arguments';
import { say } from '../terminal';
import { checkAgyLog } from './agy-log';
import { type Finding, forTerminal } from './finding';
import { checkGuard } from './guard';
import { checkNode, checkRegistration, checkRuntime, checkStateFolder } from './installation';
import { checkCommandSegments, checkConfig, checkJobs, checkLastError, checkNotifications } from './operation';
import { publicReport } from './report';
import { checkEstimates, checkPrices, checkReader, checkRecord } from './usage';

type Check = () => Finding | Finding[] | Promise<Finding | Finding[]>;

/** A check that throws becomes a failed finding, so that the remaining checks still run. */
async function tryCheck(subject: string, check: Check): Promise<Finding[]> {
  try {
    return [await check()].flat();
  } catch (error) {
    const detail = error instanceof Error ? error.message : undefined;
    const text = `Could not check ${subject}: ${describeError(error)}`;
    return [{ verdict: 'fail', text, detail, remedy: 'Make sure that you own that path and can read it.' }];
  }
}

async function checkInstallations(): Promise<Finding[]> {
  const recorded = readInstallations();
  const latest = recorded[0] ?? { file: defaultSettingsFile(), slots: {} };
  // A missing settings file is a fault only if it is the latest. An older one may belong to an uninstalled agy.
  const others = recorded.slice(1).filter(({ file }) => existsSync(file));
  // If settings.json is a symlink, agy's logs are beside the link and not its target, so try both paths.
  const settingsPaths = [latest.file, defaultSettingsFile()].filter((file) => isSameFile(file, latest.file));
  return [
    ...[latest, ...others].flatMap(checkRegistration),
    ...(await tryCheck("agy's log", () => checkAgyLog(settingsPaths))),
  ];
}

const CHECKS: Record<string, Check> = {
  Node: checkNode,
  "agy's settings": checkInstallations,
  'the runtime copy': checkRuntime,
  'the config': checkConfig,
  notifications: checkNotifications,
  'the state folder': checkStateFolder,
  'the command segments': checkCommandSegments,
  'the background jobs': checkJobs,
  'the reader of usage': checkReader,
  'the record of calls': checkRecord,
  prices: checkPrices,
  'the estimates': checkEstimates,
  'the guard': checkGuard,
  'the last error': checkLastError,
};

async function doctor(options: { report?: boolean }): Promise<void> {
  const findings: Finding[] = [];
  for (const [subject, check] of Object.entries(CHECKS)) findings.push(...(await tryCheck(subject, check)));
  const lines = options.report ? publicReport(findings) : findings.flatMap(forTerminal);
  say(...lines);
  process.exitCode = findings.some(({ verdict }) => verdict === 'fail') ? 1 : 0;
}

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check the installation; exit 1 if it needs mending')
    .option('--report', 'print Markdown for an issue, without anything personal')
    .addHelpText('after', examples(['doctor', 'doctor --report']))
    .action(doctor);
}
