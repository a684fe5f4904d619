// Adds to a token report the share of the weekly quota that each row's turns took.
import { kindOf } from '../../quota/families';
import type { Ledger, PricedTurn } from '../../sources/turns';
import { noTokens, projectKey, type Query, type Row, sortRows, type Tokens, timeKey } from '../../usage/report';

/** The share of each weekly bucket, by its name. Over several weeks or accounts it can pass 1. */
export type Shares = Record<string, number>;

export interface Report {
  rows: (Row & { weeklyQuota?: Shares })[];
  total: Tokens & { weeklyQuota?: Shares };
  /** What was spent while no turn that we saw was running: by the IDE, a headless run or another machine. */
  elsewhere?: Shares;
}

const isWeekly = (bucket: string) => kindOf(bucket).period === '7d';
/** agy's figures have seven decimals, and sums of them gather binary noise. */
export const rounded = (share: number) => Number(share.toFixed(7));

function sumOf(parts: [bucket: string, share: number][]): Shares {
  const sums: Shares = {};
  for (const [bucket, share] of parts) {
    if (isWeekly(bucket)) sums[bucket] = (sums[bucket] ?? 0) + share;
  }
  return Object.fromEntries(Object.entries(sums).map(([bucket, sum]) => [bucket, Math.max(0, rounded(sum))]));
}

const totalOf = (shares: Shares) => Object.values(shares).reduce((sum, share) => sum + share, 0);
const partsOf = (turn: PricedTurn) => Object.entries(turn.cost?.shares ?? {});

function rowKeyOf(turn: PricedTurn, { by, home }: Query): string {
  if (by === 'project') return projectKey(turn.cwd, home);
  return by === 'model' ? (turn.model ?? '(no model)') : timeKey(turn.startedAt, by);
}

export function withWeeklyQuota(report: Report, ledger: Ledger, query: Query): Report {
  const turns = ledger.turns.filter((turn) => turn.cost && turn.startedAt < query.until);
  const spending = ledger.spending.filter(({ to }) => to < query.until);
  const spent = sumOf(spending.map(({ bucket, share }) => [bucket, share]));
  // A turn doesn't know its conversation, because we never keep that id.
  if (query.by === 'conversation' || Object.keys(spent).length === 0) return report;

  const turnsByKey = new Map<string, PricedTurn[]>();
  for (const turn of turns) {
    const key = rowKeyOf(turn, query);
    const group = turnsByKey.get(key) ?? [];
    turnsByKey.set(key, group);
    group.push(turn);
  }
  const withoutTokens = [...turnsByKey.keys()].filter((key) => !report.rows.some((row) => row.key === key));
  const rows = [...report.rows, ...withoutTokens.map((key) => ({ key, ...noTokens() }))].map((row) => ({
    ...row,
    weeklyQuota: sumOf((turnsByKey.get(row.key) ?? []).flatMap(partsOf)),
  }));

  const taken = turns.flatMap(partsOf).map(([bucket, share]): [string, number] => [bucket, -share]);
  const elsewhere = sumOf([...Object.entries(spent), ...taken]);
  // Among rows with equal tokens, the one that took more quota leads.
  const byQuota = rows.toSorted((a, b) => totalOf(b.weeklyQuota) - totalOf(a.weeklyQuota));
  return { rows: sortRows(byQuota, query.by), total: { ...report.total, weeklyQuota: spent }, elsewhere };
}
