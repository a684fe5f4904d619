import type { AccountReport } from '../../quota/report';
import { formatIso } from '../../text/time';

const isoOrNull = (moment?: number) => (moment === undefined ? null : formatIso(moment));

const toJson = ({ id, plan, readAt, windows }: AccountReport) => ({
  id,
  plan: plan ?? null,
  readAt: isoOrNull(readAt),
  buckets: windows.map((window) => ({
    name: window.name,
    family: window.family,
    remaining: window.remaining ?? null,
    elapsed: window.elapsed === undefined ? null : Number(window.elapsed.toFixed(4)),
    resetsAt: isoOrNull(window.resetsAt),
    runsOutAt: isoOrNull(window.runsOutAt),
    status: window.status,
    readAt: formatIso(window.readAt),
  })),
});

export function quotaJson(reports: AccountReport[]): string {
  return JSON.stringify({ version: 1, accounts: reports.map(toJson) }, null, 2);
}
