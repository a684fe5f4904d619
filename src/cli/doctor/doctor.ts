import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { defaultSettingsFile } from '../../install/agy-settings';
import { readInstallations } from '../../install/record';
import { isSameFile } from '../../install/same-file';
import { clean } from '../../text/clean';
import { colors, say } from '../terminal';
import { checkAgyLog } from './agy-log';
import { checkCommandSegments } from './command-segments';
import { checkConfig } from './config';
import type { Finding } from './finding';
import { checkLastError } from './last-error';
import { checkNode, checkRuntime, checkStateFolder } from './machine';
import { checkNotifications } from './notifications';
import { checkRegistration } from './registration';
import { publicReport } from './report';

const PAINT = { ok: colors.green, note: colors.yellow, fail: colors.red };
const INDENT = '      ';

function examine(): Finding[] {
  const recorded = readInstallations();
  const latest = recorded[0] ?? { file: defaultSettingsFile(), slots: {} };
  // A settings file that has gone with its agy is no fault, unless it is the one in use.
  const others = recorded.slice(1).filter(({ file }) => existsSync(file));
  // agy logs beside a link to its settings, not beside the link's target.
  const settingsPaths = [latest.file, defaultSettingsFile()].filter((file) => isSameFile(file, latest.file));
  return [
    checkNode(),
    ...[latest, ...others].flatMap(checkRegistration),
    checkRuntime(),
    checkConfig(),
    ...checkCommandSegments(),
    checkNotifications(),
    checkStateFolder(),
    checkLastError(),
    checkAgyLog(settingsPaths),
  ];
}

function forTerminal({ verdict, text, detail, remedy }: Finding): string[] {
  const lines = [`${PAINT[verdict](verdict.padEnd(4))}  ${text}`];
  if (detail) lines.push(INDENT + colors.dim(clean(detail)));
  if (remedy) lines.push(INDENT + remedy);
  return lines;
}

function doctor(options: { report?: boolean }): void {
  const findings = examine();
  const lines = options.report ? publicReport(findings) : findings.flatMap(forTerminal);
  say(...lines);
  process.exitCode = findings.some(({ verdict }) => verdict === 'fail') ? 1 : 0;
}

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check the installation; exit 1 if it needs mending')
    .option('--report', 'print Markdown for an issue, without anything personal')
    .action(doctor);
}
