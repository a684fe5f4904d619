import { homeFolder } from '../system/paths';
import { run } from '../system/run';
import { problemWith } from '../system/shell';
import { tmuxClients, writeToTerminal } from '../system/terminals';
import { invocationOf, routeFor, terminalSequence } from './routes';

export const desktopRoute = () => routeFor(process.platform, process.env);

function showInTerminal(text: string, terminal: string | undefined): string | undefined {
  const { TERM = '', TMUX } = process.env;
  // Writing to tmux's own terminals works whichever pane is in view, and whatever its `allow-passthrough` says.
  const reached = tmuxClients().filter((client) => writeToTerminal(client, terminalSequence(text, '', false)));
  if (reached.length > 0) return undefined;
  const isInsideTmux = Boolean(TMUX) || TERM.startsWith('tmux');
  const isWritten = terminal !== undefined && writeToTerminal(terminal, terminalSequence(text, TERM, isInsideTmux));
  return isWritten ? undefined : 'there is no open terminal to write to';
}

/** Shows a notification in this system's way. Gives what went wrong, if anything did. */
export async function showOnDesktop(text: string, terminal: string | undefined, timeout: number) {
  const route = desktopRoute();
  if (route === 'terminal') return showInTerminal(text, terminal);
  const { args, variables } = invocationOf(route, text, process.env);
  const outcome = await run(route, args, {
    cwd: homeFolder(),
    variables,
    timeout,
    limit: 0,
  });
  const problem = problemWith(outcome);
  return problem && `${route}: ${problem}`;
}
