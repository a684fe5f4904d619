// What a refresh learns from the ledger's summary, and when it has that renewed.

import type { TurnCost } from '../../ledger/turn-costs';
import { modelKey } from '../../payload/model';
import { judge } from '../../quota/judgement';
import type { LedgerFacts, LedgerRequest } from '../../segments/facts';
import type { Occasion } from '../occasion';
import { renewSummaryIfDue } from './summary';
import { costlyLastTurn, costOfTurn } from './turn-cost';

function knownOfTurns({ live, quota, summary }: Occasion) {
  const fetchedAt = Math.max(0, ...quota.map(({ readAt }) => readAt));
  return live && { record: live.record, summary: summary()?.value, fetchedAt };
}

export function turnCost(occasion: Occasion): TurnCost | undefined {
  const known = knownOfTurns(occasion);
  return known && costOfTurn(known.record.turn, known);
}

export function costlyTurn(occasion: Occasion): TurnCost | undefined {
  const known = knownOfTurns(occasion);
  const cost = known && costlyLastTurn(known);
  // It may be an estimate by working time, which the calls would put right.
  if (cost) renewSummaryIfDue(occasion.summary(), Date.now(), known.record.spentAt);
  return cost;
}

/** The time from which a request needs a new summary. */
function dueFrom(request: LedgerRequest, { parsed, quota, live }: Occasion): number | undefined {
  if (request === 'as the context grows') return live?.record.contextRun?.steppedAt;
  if (request === 'after every turn') return live?.record.spentAt;
  const { own } = judge(quota, parsed.session.model?.id, parsed.now, request);
  return own.some(({ level }) => level !== 'calm') ? live?.record.spentAt : undefined;
}

export function ledgerFacts(occasion: Occasion, requests: LedgerRequest[]): LedgerFacts {
  const { account, conversation = '', model } = occasion.parsed.session;
  const summary = occasion.summary();
  const changedAt = Math.max(...requests.map((request) => dueFrom(request, occasion) ?? 0));
  if (occasion.live) renewSummaryIfDue(summary, Date.now(), changedAt);
  return {
    tokensByDay: summary?.value.days,
    conversation: summary?.value.conversations[conversation],
    usualTurn: summary?.value.accounts[account]?.usualTurns[model?.label ?? ''],
    contextLimit: model && summary?.value.limits[modelKey(model.label)],
  };
}
