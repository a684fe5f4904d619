import { DAY } from '../../basics/time';
import { agyNotifiesItself } from '../../install/this-agy';
import { desktopRoute, type Route } from '../../notify/desktop';
import { loadConfig } from '../../sources/config-file';
import { readFailures } from '../../system/cache';
import { readLastError } from '../../system/last-error';
import { findProgram, runAndWait } from '../../system/programs';
import { terminalOf } from '../../system/terminals';
import { plural } from '../../text/numbers';
import { clean } from '../../text/sanitize';
import { formatDuration } from '../../text/time';
import { failingCommands } from '../explain';
import { ROUTE_ADVICE } from '../notify';
import type { Finding } from './finding';

export function checkConfig(): Finding {
  const { problems } = loadConfig();
  const [first] = problems;
  if (!first) return { verdict: 'ok', text: 'The config has no mistakes' };
  const text = `The config has ${plural(problems.length, 'mistake')}, from line ${first.line}`;
  return { verdict: 'fail', text, detail: first.describe(), remedy: 'Run `agy-glance config check`.' };
}

const DAEMON = 'org.freedesktop.Notifications';
const ASK_DAEMON = [
  '--print-reply',
  `--dest=${DAEMON}`,
  '/org/freedesktop/Notifications',
  `${DAEMON}.GetServerInformation`,
];

/** Without dbus-send we can't ask, and `notify test` is the only proof. */
function lacksDaemon(): boolean {
  return findProgram('dbus-send') !== undefined && runAndWait('dbus-send', ASK_DAEMON, { timeout: 3000 }).status !== 0;
}

function obstacleTo(route: Route): string | undefined {
  if (route === 'terminal')
    return terminalOf(process.pid, process.env.SSH_TTY) ? undefined : 'this SSH session has no terminal';
  if (!findProgram(route)) return `${route} is not installed, or not on PATH`;
  return route === 'notify-send' && lacksDaemon() ? 'no notification daemon answers on the session bus' : undefined;
}

export function checkNotifications(): Finding {
  const { run, desktop } = loadConfig().notify;
  if (!desktop) {
    const text = run ? 'Notifications go to your command' : 'Notifications are off';
    return {
      verdict: 'ok',
      text,
      remedy: run ? undefined : 'To turn them on: agy-glance config set notify.desktop true',
    };
  }
  const route = desktopRoute();
  const { name, ifFailing } = ROUTE_ADVICE[route];
  const obstacle = obstacleTo(route);
  if (obstacle) return { verdict: 'fail', text: `Desktop notifications can't show: ${obstacle}`, remedy: ifFailing };
  const except = agyNotifiesItself() ? ", except approvals and turns, which agy's own setting announces" : '';
  return { verdict: 'ok', text: `Notifications go by ${name}${except}`, remedy: 'To see one: agy-glance notify test' };
}

export function checkCommandSegments(): Finding[] {
  return failingCommands(loadConfig()).map(({ run, failure }) => ({
    verdict: 'note',
    text: `A command segment failed: ${failure}`,
    detail: run,
    remedy: "Try that command by hand in agy's folder, or raise its `timeout`.",
  }));
}

const JOB_REMEDIES: Record<string, string> = {
  git: "Check that `git status` works in agy's folder, and takes less than 8 seconds.",
};

/** The background jobs that failed when they last ran, one of each kind. Commands have their own finding. */
export function checkJobs(): Finding[] {
  const failures = readFailures().sort((a, b) => a.startedAt - b.startedAt);
  const latest = new Map(failures.filter(({ kind }) => kind !== 'command').map((job) => [job.kind, job]));
  return [...latest.values()].map(({ kind, count, failure }) => ({
    verdict: 'note',
    text: clean(
      `The background job for ${kind} failed ${plural(count, 'time')} in a row, and now waits longer: ${failure}`,
    ),
    remedy: JOB_REMEDIES[kind],
  }));
}

const RECENT_MS = 7 * DAY;

export function checkLastError(): Finding {
  const error = readLastError();
  if (!error || Date.now() - error.at > RECENT_MS) {
    return { verdict: 'ok', text: 'The bar has swallowed no error lately' };
  }
  const age = formatDuration(Date.now() - error.at);
  return {
    verdict: 'note',
    text: clean(`The bar swallowed an error ${age} ago, while ${error.during}: ${error.message}`),
    remedy:
      'If that is the notify command of your config, try it by hand or raise its `timeout`. ' +
      'If not, and it comes back, open an issue with the output of `agy-glance doctor --report`.',
  };
}
