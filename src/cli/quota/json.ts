import { accountNameIn, type Config } from '../../config/config';
import type { AccountReport } from '../../quota/report';
import { formatIso } from '../../text/time';

const isoOrNull = (moment?: number) => (moment === undefined ? null : formatIso(moment));

const shareOrNull = (share?: number) => (share === undefined ? null : Number(share.toFixed(4)));

const toJson = ({ id, plan, readAt, windows, models = [] }: AccountReport, config: Config) => ({
  id,
  name: accountNameIn(config, id) ?? null,
  plan: plan ?? null,
  readAt: isoOrNull(readAt),
  buckets: windows.map((window) => ({
    name: window.name,
    family: window.family,
    remaining: window.remaining ?? null,
    elapsed: shareOrNull(window.asRead.elapsed),
    resetsAt: isoOrNull(window.resetsAt),
    runsOutAt: isoOrNull(window.asRead.runsOutAt),
    fiveHourWindowsLeft: window.fiveHourWindowsLeft ?? null,
    status: window.status,
    readAt: formatIso(window.readAt),
    worth: window.worth === undefined ? null : Number(window.worth.toFixed(2)),
    perDay: shareOrNull(window.budget?.perDay),
    spentToday: shareOrNull(window.budget?.spentToday),
  })),
  models: models.map(({ model, turnsLeft = null }) => ({ model, turnsLeft })),
});

export function quotaJson(reports: AccountReport[], config: Config): string {
  return JSON.stringify({ version: 1, accounts: reports.map((report) => toJson(report, config)) }, null, 2);
}
