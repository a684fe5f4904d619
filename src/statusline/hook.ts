// What agy runs before each model call while the guard is on. After any doubt or error, the reply is to do nothing.

import { type Config, quotaOptionsOf, wordsOf } from '../config/config';
import { describeAction } from '../guard/describe';
import { type Invocation, NO_REPLY, NOTE_REPLY, parseInvocation, stopReply } from '../guard/hook-protocol';
import { notifyOfGuard } from '../notify/notify';
import type { Input } from '../payload/decode';
import { loadConfig, localized } from '../sources/config-file';
import { guardStep } from '../sources/guard/step';
import { startReader } from '../sources/usage/reader-job';
import { attempt } from '../system/last-error';
import { clean, hideLookalikes } from '../text/sanitize';

function replyTo(invocation: Invocation, config: Config, hostPid: number): string {
  const outcome = guardStep(invocation, config);
  // A headless run has no statusline that would start the reader.
  attempt('starting the reader', () => startReader(hostPid));
  if (!outcome) return NO_REPLY;

  const { action, conversation, standing, session } = outcome;
  const wording = { words: wordsOf(config), clock: quotaOptionsOf(config).time, now: standing.now };
  const [text] = describeAction(action, standing.quota, wording);
  const cwd = session?.cwd ?? (invocation.folder && clean(hideLookalikes(invocation.folder)));
  const identity = `${conversation} ${action.kind} ${action.subject}`;
  attempt('notifying', () => notifyOfGuard({ identity, text }, { ...session, cwd }, config, hostPid));
  return action.kind === 'stop' ? stopReply(`agy-glance: ${text}`) : NOTE_REPLY;
}

/** `hostPid` is agy's process. */
export function answerHook(input: Input, hostPid: number): string {
  // `guard on` and `doctor` test the installed command with this variable set. `NO_REPLY` would prove nothing, because
  // a broken launcher prints the same `{}`.
  if (process.env.AGY_GLANCE_SAMPLE) return NOTE_REPLY;
  const reply = attempt('running the guard', () => {
    const invocation = input.kind === 'payload' ? parseInvocation(input.payload) : undefined;
    return invocation && replyTo(invocation, localized(loadConfig()), hostPid);
  });
  return reply ?? NO_REPLY;
}
