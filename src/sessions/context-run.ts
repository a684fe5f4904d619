// How a conversation's context grows until it falls. The payload shows a compaction only as such a fall.

import type { Session } from '../payload/session';

/** Its times are by the machine's clock. */
export interface ContextRun {
  /** The conversation and the model. */
  subject: string;
  startedAt: number;
  /** It began with a fall, and not with a new conversation or model. */
  followsFall?: boolean;
  /** The highest step that it has reached, and when. Steps spare us a write for every call. */
  step: number;
  steppedAt: number;
}

const STEP_TOKENS = 50_000;
/** A smaller fall is a rewind by a few calls. */
const FALL_STEPS = 2;

export function advanceContextRun(run: ContextRun | undefined, session: Session, now: number): ContextRun | undefined {
  const { conversation, model, context } = session;
  // agy has sent 0 while a subagent ran.
  if (!context.tokens) return run;
  const subject = `${conversation} ${model?.label}`;
  const step = Math.floor(context.tokens / STEP_TOKENS);
  const begun = { subject, startedAt: now, step, steppedAt: now };
  if (run?.subject !== subject) return begun;
  if (step <= run.step - FALL_STEPS) return { ...begun, followsFall: true };
  return step > run.step ? { ...run, step, steppedAt: now } : run;
}
