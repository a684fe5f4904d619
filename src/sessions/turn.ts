import type { AgentState } from '../payload/session';
import type { KnownWindow } from '../quota/window';

/** From a prompt until the agent is idle again. Times are by the payload's clock. */
export interface Turn {
  number: number;
  startedAt: number;
  endedAt?: number;
  /** The model's shortest quota window as the turn began, and the share of it spent since. */
  quota?: { bucket: string; account: string; before: number; spent: number };
}

/** The turn after one more refresh. An approval or a review in the middle doesn't end it. */
export function advanceTurn(
  turn: Turn | undefined,
  state: AgentState,
  now: number,
  meter: { account: string; window?: KnownWindow },
): Turn | undefined {
  const { account, window } = meter;
  const isOpen = turn !== undefined && turn.endedAt === undefined;
  if (!isOpen && (state === 'working' || state === 'approval')) {
    const quota = window && { bucket: window.name, account, before: window.remaining, spent: 0 };
    return { number: (turn?.number ?? 0) + 1, startedAt: now, quota };
  }
  if (!isOpen) return turn;

  // After a reset, or a change of model or account, the difference means nothing.
  const { quota } = turn;
  const comparable =
    quota && window?.name === quota.bucket && account === quota.account && window.remaining <= quota.before;
  return {
    ...turn,
    endedAt: state === 'idle' || state === 'error' ? Math.max(now, turn.startedAt) : undefined,
    quota: comparable ? { ...quota, spent: quota.before - window.remaining } : undefined,
  };
}
