// The sentences under a report by cause: the largest waste, and what to do about it.

import { formatDollars, formatPercent, formatTokens } from '../../text/numbers';
import { LONG_CONTEXT_TOKENS } from '../../usage/cache';
import type { Waste } from '../../usage/causes';
import type { Report } from '../../usage/report';

/** Less than this share of the cost, or this many dollars, isn't worth a change of habit. */
const WORTH_ADVICE = { share: 0.05, dollars: 0.25 };
const LONG_CONTEXT = formatTokens(LONG_CONTEXT_TOKENS);

const ADVICE: Record<Waste, { subject: string; remedy: string }> = {
  pauses: {
    subject: 'Cache misses after a pause',
    remedy:
      'Finish a task before a break, ' +
      `and after one start a new conversation if the context is past ${LONG_CONTEXT}.`,
  },
  switches: {
    subject: 'Cache misses after a change of model',
    remedy: 'Change the model between conversations, or while the context is still small.',
  },
  retries: {
    subject: 'Calls that failed and were tried again',
    remedy: 'When a model keeps failing, stop the turn and use another for a while.',
  },
  compactions: {
    subject: 'Compactions',
    remedy: 'Start a new conversation for each task, so that fewer of them reach the limit.',
  },
  longContexts: {
    subject: `Reading context beyond ${LONG_CONTEXT} tokens again`,
    remedy: 'Start a new conversation when the task changes.',
  },
};

function describeLargestWaste({ waste = {}, total }: Report): string[] {
  const [kind, dollars = 0] = (Object.entries(waste) as [Waste, number][]).sort(([, a], [, b]) => b - a)[0] ?? [];
  const share = dollars / (total.cost ?? Infinity);
  if (!kind || dollars < WORTH_ADVICE.dollars || share < WORTH_ADVICE.share) return [];
  const { subject, remedy } = ADVICE[kind];
  return [`${subject} cost ~${formatDollars(dollars)}, which is ${formatPercent(share)} of the total. ${remedy}`];
}

function describeFastAgent({ fastAgent }: Report): string[] {
  if (!fastAgent) return [];
  const times = Number(fastAgent.times.toFixed(1));
  return [
    `The agent ${fastAgent.name} drains quota ~${times} times as fast as its price, so use the default agent where it will do.`,
  ];
}

export const adviceOn = (report: Report) => [...describeLargestWaste(report), ...describeFastAgent(report)];
