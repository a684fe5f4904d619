// `guard`, `guard on` and `guard off`.

import type { Command } from 'commander';
import type { Config } from '../config/config';
import { describeAction } from '../guard/describe';
import { guardOnSince, guardPluginFolder, turnGuardOff, turnGuardOn } from '../install/guard-plugin';
import { kindOf, windowLabel } from '../quota/families';
import { loadConfig } from '../sources/config-file';
import { readLastAction } from '../sources/guard/state';
import { formatDollars } from '../text/numbers';
import { formatAge } from '../text/time';
import { ENGLISH_WORDS } from '../text/words';
import { examples } from './arguments';
import { forTerminal } from './doctor/finding';
import { checkGuard } from './doctor/guard';
import { reportWidth, say, wrap } from './terminal';

const sayWrapped = (...paragraphs: string[]) => say(...paragraphs.flatMap((text) => wrap(text, reportWidth())));

function describeLimits({ guard: { turnPercent, turnDollars } }: Config): string[] {
  const caps = [
    turnPercent && `${turnPercent}% of the shortest window (guard.turnPercent)`,
    turnDollars && `${formatDollars(turnDollars)} at list price (guard.turnDollars)`,
  ].filter(Boolean);
  const onCaps =
    caps.length > 0
      ? `It ends a turn that passes ${caps.join(' or ')}.`
      : 'It has no cap on a turn. To set one: agy-glance config set guard.turnPercent 30';
  return ['It asks the agent to wrap up just before a window of quota runs out.', onCaps];
}

function describeLastAction(): string {
  const action = readLastAction();
  if (!action) return 'It has not had to act yet.';
  const now = Date.now();
  const reason = action.kind === 'quota' ? `${windowLabel(kindOf(action.bucket))} was nearly spent. ` : '';
  const [what] = describeAction(action, [], { words: ENGLISH_WORDS, clock: '24h', now });
  return `It last acted ${formatAge(action.at, now)}: ${reason}${what}`;
}

function showGuard(): void {
  if (guardOnSince() === undefined) {
    say('The guard is off. To turn it on: agy-glance guard on');
    return;
  }
  say(...checkGuard().flatMap(forTerminal), '');
  sayWrapped(...describeLimits(loadConfig()), describeLastAction());
}

export function switchGuard(isOn: boolean): void {
  if (isOn) {
    turnGuardOn();
    say(`The guard is on, in ${guardPluginFolder()}`);
    const nextStep = 'Restart agy and send a prompt. `agy-glance guard` then says whether agy runs it.';
    sayWrapped(...describeLimits(loadConfig()), nextStep);
  } else {
    say(turnGuardOff() ? 'The guard is off, and its folder is removed.' : 'The guard was off already.');
  }
}

export function addGuard(program: Command): void {
  const guard = program
    .command('guard')
    .description('have the agent wrap up before a lock-out, and cap a turn; alone, say how the guard stands')
    .addHelpText('after', examples(['guard on', 'config set guard.turnDollars 5', 'guard', 'guard off']))
    .action(showGuard);
  guard
    .command('on')
    .description("add the guard to agy's plugins")
    .action(() => switchGuard(true));
  guard
    .command('off')
    .description('remove it again')
    .action(() => switchGuard(false));
}
