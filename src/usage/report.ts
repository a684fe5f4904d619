// Sums the ledger's entries by day, project, model or anything else.

import { sum } from '../basics/numbers';
import { kindOf } from '../quota/families';
import type { Project } from '../sessions/turn';
import { type Conversation, type Tokens, tokensOf } from './call';
import { CAUSES, type CallPart, fastestAgent, partsOf, type Waste, wasteIn } from './causes';
import type { Entry, Shares } from './entry';
import { addShares, drawsOnQuota, projectOfEntry, rounded } from './entry';
import type { Ledger } from './ledger';
import type { Pricer } from './prices';
import type { Grouping } from './row-keys';
import { isByTime, keyFinder } from './row-keys';
import type { Elsewhere } from './split';

/** The part of the ledger that belongs to this home. */
export interface ReportedLedger extends Ledger {
  /** The time range to report. The entries extend beyond it on both sides. */
  from: number;
  until: number;
  elsewhere: Elsewhere[];
}

/** Output includes thinking, and the total is the sum of the four counts. */
export interface Sums {
  calls: number;
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  total: number;
  /** Only where some weekly quota was spent in the report's time. */
  weeklyQuota?: Shares;
  /** In US dollars, of the calls that have a price; null if none has. */
  cost: number | null;
  /** Some of the calls have no price. */
  isPartial: boolean;
}

export interface ReportRow extends Sums {
  key: string;
  /** In a report by conversation. */
  conversation?: Conversation;
}

export interface Query {
  by: Grouping;
  since: number;
  /** The first moment that is left out. */
  until: number;
  project?: Project;
  home: string;
  /** It prices the parts of a call, for a report by cause. */
  priceOf: Pricer;
}

export interface Report {
  rows: ReportRow[];
  total: Sums;
  /** The weekly quota that no row explains. The rows and this add up to the total. */
  elsewhere?: Shares;
  /** The models without a price, whose calls are left out of the costs. */
  unpriced: string[];
  /** Some of the calls were made with an API key, so the user pays for them. */
  hasPaidCalls: boolean;
  hasQuotaCalls: boolean;
  /** In a report by cause: the dollars that could have been avoided, and an agent that drains more than its price. */
  waste?: Partial<Record<Waste, number>>;
  fastAgent?: { name: string; times: number };
}

export function roundShares(shares: Shares): Shares {
  return Object.fromEntries(Object.entries(shares).map(([bucket, share]) => [bucket, rounded(share)]));
}

const isWeekly = (bucket: string) => kindOf(bucket).period === '7d';

function weeklyPartOf(parts: Shares[]): Shares {
  const all = parts.reduce((total: Shares, shares) => addShares(total, shares), {});
  return roundShares(Object.fromEntries(Object.entries(all).filter(([bucket]) => isWeekly(bucket))));
}

const noCounts = () => ({ calls: 0, input: 0, cacheRead: 0, cacheWrite: 0, output: 0, total: 0 });

function addTokens(sums: ReturnType<typeof noCounts>, tokens: Tokens): void {
  sums.input += tokens.input;
  sums.cacheRead += tokens.cacheRead;
  sums.cacheWrite += tokens.cacheWrite;
  sums.output += tokens.output;
  sums.total += tokensOf(tokens);
}

export function isInProject(project: Project | undefined, query: Pick<Query, 'project'>): boolean {
  return query.project === undefined || project?.id === query.project.id;
}

/** Dates sort oldest first. Other rows sort by cost, since sorting by tokens would overrate cheap cache reads. */
function sortRows(rows: ReportRow[], by: Grouping): ReportRow[] {
  const quotaOf = ({ weeklyQuota = {} }: ReportRow) => sum(Object.values(weeklyQuota));
  if (isByTime(by)) return rows.toSorted((a, b) => (a.key < b.key ? -1 : 1));
  return rows.toSorted((a, b) => (b.cost ?? 0) - (a.cost ?? 0) || quotaOf(b) - quotaOf(a) || b.total - a.total);
}

/** The sums of one row while entries are being added to it. */
class Tally {
  readonly counts = noCounts();
  readonly shares: Shares = {};
  conversation?: Conversation;
  private dollars = 0;
  private hasPriced = false;
  private hasUnpriced = false;
  private isEmpty = true;

  /** Adds an entry, or one part of its call. */
  add({ call, cost, shares }: Entry, part?: CallPart, isCounted = true): void {
    const portion = part?.portion ?? 1;
    if (call) addTokens(this.counts, part ?? call);
    if (call && isCounted) this.counts.calls += 1;
    for (const bucket in shares) this.shares[bucket] = (this.shares[bucket] ?? 0) + (shares[bucket] ?? 0) * portion;
    if (portion === 0) return;
    this.dollars += (cost ?? 0) * portion;
    this.hasPriced ||= cost !== undefined;
    this.hasUnpriced ||= call !== undefined && cost === undefined;
    this.isEmpty = false;
  }

  get sums(): Sums {
    const cost = this.hasPriced || this.isEmpty ? rounded(this.dollars) : null;
    return { ...this.counts, cost, isPartial: this.hasUnpriced };
  }
}

export function sumUp(entries: Entry[]): Sums {
  const tally = new Tally();
  for (const entry of entries) tally.add(entry);
  return tally.sums;
}

/** A report while its entries are being added. It holds only sums, however many calls it covers. */
class ReportBuilder {
  private readonly rows = new Map<string, Tally>();
  private readonly total = new Tally();
  private readonly unexplained: Shares = {};
  private readonly unpriced = new Set<string>();
  private readonly waste: NonNullable<Report['waste']> = {};
  private readonly drawsOnQuota = new Set<boolean>();
  private fastAgent: Report['fastAgent'];
  /** Undefined in a report by cause, where one call has parts in several rows. */
  private readonly keyOf?: (entry: Entry) => string;

  constructor(private readonly query: Query) {
    if (query.by !== 'cause') this.keyOf = keyFinder(query.by, query.home);
  }

  private row(key: string): Tally {
    const row = this.rows.get(key) ?? new Tally();
    this.rows.set(key, row);
    return row;
  }

  private addByCause(entry: Entry): void {
    const { call, cost = 0, shares, turn } = entry;
    if (!call) {
      addShares(this.unexplained, shares);
      return;
    }
    // Every cause has a row, in their usual order.
    if (this.rows.size === 0) for (const cause of CAUSES) this.row(cause);
    for (const [position, part] of partsOf(entry, call, this.query.priceOf).entries()) {
      this.row(part.cause).add(entry, part, position === 0);
      const [kind, portion = 0] = wasteIn(part, call, turn) ?? [];
      if (kind) this.waste[kind] = (this.waste[kind] ?? 0) + cost * part.portion * portion;
    }
  }

  add(ledger: LedgerPart): void {
    const { query, keyOf } = this;
    const [since, until] = [Math.max(query.since, ledger.from), Math.min(query.until, ledger.until)];
    const isInTime = ({ at }: { at: number }) => at >= since && at < until;
    // Working time that stands in for calls shows only by its weekly quota.
    const hasFigures = ({ call, shares }: Entry) => call !== undefined || Object.keys(shares ?? {}).some(isWeekly);
    const entries = ledger.entries.filter(
      (entry) => isInTime(entry) && hasFigures(entry) && isInProject(projectOfEntry(entry), query),
    );
    for (const entry of entries) {
      this.total.add(entry);
      this.drawsOnQuota.add(drawsOnQuota(entry));
      if (entry.call && entry.cost === undefined) this.unpriced.add(entry.model.name);
      const row = keyOf && this.row(keyOf(entry));
      if (!row) this.addByCause(entry);
      row?.add(entry);
      if (row && query.by === 'conversation') row.conversation ??= entry.conversation;
    }
    const elsewhere = query.project === undefined ? ledger.elsewhere.filter(isInTime) : [];
    for (const { shares } of elsewhere) addShares(this.unexplained, shares);
    if (!keyOf) this.fastAgent = fastestAgent(entries, ledger.accounts) ?? this.fastAgent;
  }

  finish(): Report {
    const rows = [...this.rows].map(([key, { sums, conversation, shares }]) => ({
      key,
      ...sums,
      conversation,
      weeklyQuota: weeklyPartOf([shares]),
    }));
    const unexplained = weeklyPartOf([this.unexplained]);
    const spent = weeklyPartOf([...rows.map(({ weeklyQuota }) => weeklyQuota), unexplained]);
    const hasQuota = Object.keys(spent).length > 0;
    const report = {
      rows: sortRows(hasQuota ? rows : rows.map(({ weeklyQuota, ...row }) => row), this.query.by),
      total: this.total.sums,
      unpriced: [...this.unpriced],
      hasPaidCalls: this.drawsOnQuota.has(false),
      hasQuotaCalls: this.drawsOnQuota.has(true),
      waste: this.keyOf ? undefined : this.waste,
      fastAgent: this.fastAgent,
    };
    if (!hasQuota) return report;
    const zeros = Object.fromEntries(Object.keys(spent).map((bucket) => [bucket, 0]));
    return { ...report, total: { ...report.total, weeklyQuota: spent }, elsewhere: { ...zeros, ...unexplained } };
  }
}

type LedgerPart = Omit<ReportedLedger, 'turns' | 'shared'>;

/** `ledgers` cover the report's time one after another, oldest first. */
export function reportOnUsage(ledgers: Iterable<LedgerPart>, query: Query): Report {
  const builder = new ReportBuilder(query);
  for (const ledger of ledgers) builder.add(ledger);
  return builder.finish();
}
