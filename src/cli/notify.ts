import type { Command } from 'commander';
import { SECOND } from '../basics/time';
import { originOf, type Route, showOnDesktop } from '../notify/desktop';
import { hasDelivery, runNotifyCommand } from '../notify/notify';
import { loadConfig } from '../sources/config-file';
import { examples } from './arguments';
import { colors, say, warnIfRuntimeIsOutdated } from './terminal';

/** What to tell the user about each way of showing a notification. */
export const ROUTE_ADVICE: Record<Route, { name: string; ifFailing: string; ifUnseen: string }> = {
  'notify-send': {
    name: 'notify-send',
    ifFailing: 'This needs notify-send (libnotify-bin on Debian), and a desktop session with a notification daemon.',
    ifUnseen: 'turn "Do not disturb" off.',
  },
  osascript: {
    name: "macOS's notification centre",
    ifFailing: 'Check that /usr/bin is on PATH.',
    ifUnseen: 'open Script Editor, run `display notification "Hello"` in it once, and allow it to notify.',
  },
  'powershell.exe': {
    name: 'a Windows toast',
    ifFailing: 'Check that powershell.exe is on PATH. In WSL, that needs Windows interop.',
    ifUnseen: 'allow notifications from Windows PowerShell in Settings, and turn "Do not disturb" off.',
  },
  terminal: {
    name: 'your terminal, because this is an SSH session',
    ifFailing: 'Connect with a terminal, as `ssh -t` does.',
    ifUnseen:
      'allow notifications in your terminal. One that has none only rings its bell. ' +
      'A tmux on your own side needs `set -g allow-passthrough all` (`on` in tmux 3.3).',
  },
};

const NOTICE = { kind: 'test', text: 'Notifications from agy-glance work.', project: 'agy', session: '', account: '' };

function report(route: string, problem: string | undefined, advice: string): void {
  if (problem === undefined) {
    say(`${colors.green('Sent')} by ${route}.`);
    return;
  }
  process.stderr.write(`${colors.red('Not sent')} by ${route} (${problem}).\n${advice}\n`);
  process.exitCode = 1;
}

async function sendTestNotice(): Promise<void> {
  const options = loadConfig().notify;
  if (options.run) {
    const problem = await runNotifyCommand(options.run, NOTICE, options.timeout);
    report('your notify.run command', problem, 'Try that command by hand, in your home folder.');
  }
  // With nothing turned on, the user still learns whether the desktop would work.
  if (options.desktop || !options.run) {
    const attempts = await showOnDesktop(NOTICE.text, originOf(process.pid), options.timeout * SECOND);
    for (const { route, problem } of attempts) {
      const { name, ifFailing, ifUnseen } = ROUTE_ADVICE[route];
      report(name, problem, ifFailing);
      if (problem === undefined) say(`If you saw nothing: ${ifUnseen}`);
    }
  }
  warnIfRuntimeIsOutdated();
  if (!hasDelivery(options)) say('Notifications are off. To turn them on: agy-glance config set notify.desktop true');
}

export function addNotify(program: Command): void {
  const help = examples(['notify test', 'config set notify.desktop true']);
  const notify = program.command('notify').description('try the notifications').addHelpText('after', help);
  notify
    .command('test')
    .description('send one, and say by which route; exit 1 if that fails')
    .addHelpText('after', help)
    .action(sendTestNotice);
}
