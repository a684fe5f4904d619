import { parseTmuxVariable } from '../system/environment';
import { homeFolder } from '../system/paths';
import { problemWith, run } from '../system/run';
import { outermostClientsOf, terminalOf, variablesOfProcess, writeToTerminal } from '../system/terminals';

// How each system shows a notification. The text always travels as data, and never as part of a script.

type SessionVariables = Record<string, string | undefined>;

export type Route = 'terminal' | 'notify-send' | 'osascript' | 'powershell.exe';

interface NotifierArguments {
  args: string[];
  variables: SessionVariables;
}

const TITLE = 'agy';

const APPLE_SCRIPT = ['on run argv', `display notification (item 1 of argv) with title "${TITLE}"`, 'end run'];

/** Windows drops a toast from an app that it doesn't know, so this one goes out under PowerShell's own id. */
const POWERSHELL_APP_ID = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe';
const TOAST_SCRIPT = [
  "$ErrorActionPreference = 'Stop'",
  '$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]',
  "$toast = $manager::GetTemplateContent('ToastText02')",
  "$lines = $toast.GetElementsByTagName('text')",
  `$null = $lines.Item(0).AppendChild($toast.CreateTextNode('${TITLE}'))`,
  '$null = $lines.Item(1).AppendChild($toast.CreateTextNode($env:AGY_GLANCE_MESSAGE))',
  `$manager::CreateToastNotifier('${POWERSHELL_APP_ID}').Show([Windows.UI.Notifications.ToastNotification]::new($toast))`,
].join('; ');

/** Over SSH, this machine's desktop isn't the one that the user looks at. */
export function routeFor(platform: string, env: SessionVariables): Route {
  if (env.SSH_CONNECTION || env.SSH_TTY) return 'terminal';
  if (platform === 'win32' || env.WSL_DISTRO_NAME || env.WSL_INTEROP) return 'powershell.exe';
  return platform === 'darwin' ? 'osascript' : 'notify-send';
}

/** For text that a desktop reads as markup. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function invocationOf(
  route: Exclude<Route, 'terminal'>,
  text: string,
  env: SessionVariables,
): NotifierArguments {
  if (route === 'osascript')
    return { args: [...APPLE_SCRIPT.flatMap((line) => ['-e', line]), '--', text], variables: {} };
  if (route === 'notify-send') {
    // notify-send also reads backslashes as escapes.
    const body = escapeMarkup(text).replaceAll('\\', '\\\\');
    return { args: ['--app-name=agy-glance', '--', TITLE, body], variables: {} };
  }
  // Only the variables that WSLENV names cross from WSL to Windows.
  const WSLENV = [env.WSLENV, 'AGY_GLANCE_MESSAGE'].filter(Boolean).join(':');
  return {
    args: ['-NoProfile', '-NonInteractive', '-Command', TOAST_SCRIPT],
    variables: { AGY_GLANCE_MESSAGE: text, WSLENV },
  };
}

/** The `TERM` of a tmux pane. tmux often calls itself `screen`, but never `screen.xterm` as GNU Screen does. */
const TMUX_TERM = /^(tmux|screen(?!\.))/;

/** A terminal's own notification, and the bell for those that have none. tmux passes on only what is wrapped for it. */
export function terminalSequence(text: string, term: string): string {
  const notice = /^(rxvt|foot)/.test(term) ? `\x1b]777;notify;${TITLE};${text}\x07` : `\x1b]9;${TITLE}: ${text}\x07`;
  const wrapped = TMUX_TERM.test(term) ? `\x1bPtmux;${notice.replaceAll('\x1b', '\x1b\x1b')}\x1b\\` : notice;
  return `${wrapped}\x07`;
}

/** A terminal that the user may be sitting at, and the route to it. */
interface Destination {
  route: Route;
  /** The device path, such as `/dev/pts/3`. */
  terminal?: string;
  /** The value of `TERM`. */
  term: string;
  /** What a notifier needs to find that terminal's desktop. */
  variables?: SessionVariables;
}

const ROUTE_VARIABLES = ['SSH_CONNECTION', 'SSH_TTY', 'WSL_DISTRO_NAME', 'WSL_INTEROP'];
const DESKTOP_VARIABLES = ['DBUS_SESSION_BUS_ADDRESS', 'DISPLAY', 'WAYLAND_DISPLAY'];

/**
 * A session's terminal and environment. These route its notices, because the process that sends them may have been
 * started by another session.
 */
export interface Origin {
  terminal?: string;
  variables: SessionVariables;
}

/** Without a pid, uses the current process's environment. */
export function originOf(pid: number | undefined): Origin {
  const names = [...ROUTE_VARIABLES, ...DESKTOP_VARIABLES, 'TERM', 'TMUX'];
  const variables = pid
    ? variablesOfProcess(pid, names)
    : Object.fromEntries(names.map((name) => [name, process.env[name]]));
  return { terminal: terminalOf(pid, variables.SSH_TTY), variables };
}

const withValues = (variables: SessionVariables) =>
  Object.fromEntries(Object.entries(variables).filter(([, value]) => value));

/** In tmux, a session's environment dates from when its pane was created, so use each attached client's instead. */
function findDestinations(origin: Origin): [Destination, ...Destination[]] {
  const { TERM = '', TMUX, ...ofDesktop } = origin.variables;
  const own = { terminal: origin.terminal, term: TMUX ? 'tmux' : TERM };
  const [first, ...others] = outermostClientsOf(parseTmuxVariable(TMUX).socket).map((client): Destination => {
    const variables = variablesOfProcess(client.pid, [...ROUTE_VARIABLES, ...DESKTOP_VARIABLES]);
    // Writing to the attached terminal works whichever pane is in view, but would corrupt the protocol of `tmux -CC`.
    const { terminal, term } = client.isControlMode ? own : client;
    return { route: routeFor(process.platform, variables), terminal, term, variables: withValues(variables) };
  });
  return [
    first ?? { route: routeFor(process.platform, ofDesktop), ...own, variables: withValues(ofDesktop) },
    ...others,
  ];
}

/** The route to the terminal that the user last typed in. */
export const desktopRoute = () => findDestinations(originOf(undefined))[0].route;

function showInTerminals(text: string, destinations: Destination[]): string | undefined {
  const written = destinations.map(
    ({ terminal, term }) => terminal !== undefined && writeToTerminal(terminal, terminalSequence(text, term)),
  );
  return written.includes(true) ? undefined : 'there is no open terminal to write to';
}

async function showByRoute(route: Route, text: string, destinations: Destination[], timeout: number) {
  if (route === 'terminal') return showInTerminals(text, destinations);
  const invocation = invocationOf(route, text, process.env);
  const variables = { ...destinations[0]?.variables, ...invocation.variables };
  const problem = problemWith(await run(route, invocation.args, { cwd: homeFolder(), variables, timeout, limit: 0 }));
  return problem && `${route}: ${problem}`;
}

/** Shows a notification wherever the user may be. Gives each route that it took, and what went wrong there. */
export function showOnDesktop(text: string, origin: Origin, timeout: number) {
  const destinations = findDestinations(origin);
  const routes = new Set(destinations.map(({ route }) => route));
  const attempts = [...routes].map(async (route) => {
    const onRoute = destinations.filter((destination) => destination.route === route);
    return { route, problem: await showByRoute(route, text, onRoute, timeout) };
  });
  return Promise.all(attempts);
}
