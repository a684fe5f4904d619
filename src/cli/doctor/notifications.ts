import { agyNotifiesItself } from '../../install/record';
import { desktopRoute } from '../../notify/desktop';
import type { Route } from '../../notify/routes';
import { loadConfig } from '../../sources/config-file';
import { findProgram, runAndWait } from '../../system/programs';
import { terminalOf } from '../../system/terminals';
import { ROUTE_ADVICE } from '../route-advice';
import type { Finding } from './finding';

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
  if (route === 'terminal') return terminalOf(process.pid) ? undefined : 'this SSH session has no terminal';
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
