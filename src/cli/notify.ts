import type { Command } from 'commander';
import { SECOND } from '../basics/units';
import { runNotifyCommand } from '../notify/deliver';
import { desktopRoute, showOnDesktop } from '../notify/desktop';
import { hasRoute } from '../notify/notify';
import { loadConfig } from '../sources/config-file';
import { terminalOf } from '../system/terminals';
import { warnIfRuntimeIsOutdated } from './outdated';
import { ROUTE_ADVICE } from './route-advice';
import { colors, say } from './terminal';

const NOTICE = { kind: 'test', text: 'Notifications from agy-glance work.', project: 'agy', session: '', account: '' };

function report(route: string, problem: string | undefined, advice: string): void {
  if (problem === undefined) {
    say(`${colors.green('Sent')} by ${route}.`);
    return;
  }
  process.stderr.write(`${colors.red('Not sent')} by ${route} (${problem}).\n${advice}\n`);
  process.exitCode = 1;
}

async function test(): Promise<void> {
  const options = loadConfig().notify;
  if (options.run) {
    const problem = await runNotifyCommand(options.run, NOTICE, options.timeout);
    report('your notify.run command', problem, 'Try that command by hand, in your home folder.');
  }
  // With nothing turned on, the user still learns whether the desktop would work.
  if (options.desktop || !options.run) {
    const { name, ifFailing, ifUnseen } = ROUTE_ADVICE[desktopRoute()];
    const problem = await showOnDesktop(NOTICE.text, terminalOf(process.pid), options.timeout * SECOND);
    report(name, problem, ifFailing);
    if (problem === undefined) say(`If you saw nothing: ${ifUnseen}`);
  }
  warnIfRuntimeIsOutdated();
  if (!hasRoute(options)) say('Notifications are off. To turn them on: agy-glance config set notify.desktop true');
}

export function addNotify(program: Command): void {
  const notify = program.command('notify').description('try the notifications');
  notify.command('test').description('send one, and say by which route; exit 1 if that fails').action(test);
}
