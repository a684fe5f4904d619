// Selects the account for a command, and works out its current quota and usage.

import { EXIT_USAGE, Failure } from '../../basics/failure';
import { accountNameIn, type Config, quotaOptionsOf } from '../../config/config';
import type { Account } from '../../quota/account';
import { familyLabel } from '../../quota/families';
import { fiveHourWindowsLeft, RECENT, replay } from '../../quota/replay';
import { type AccountReport, reportOn } from '../../quota/report';
import { isUnderWay } from '../../sessions/turn';
import { lastSeen } from '../../sources/homes';
import { accountIds, readFetches } from '../../sources/quota-history';
import { liveSessions } from '../../sources/sessions';
import { attempt } from '../../system/last-error';
import { findName, suggest } from '../../text/names';
import { turnsLeftOn, worthOf } from '../../usage/outlook';
import { type Standing, standingOf } from '../../usage/standing';
import type { Summary } from '../../usage/summary';
import { recentModels, type Verdict, verdictOn } from '../../usage/verdict';

/** An account as people know it: by its name if it has one. */
export const accountLabel = (id: string, config: Config) => accountNameIn(config, id) ?? id;

/** The id of the account that `--account` names, or else of the one last seen under this HOME. */
export function chooseAccount(typed: string | undefined, config: Config): string | undefined {
  if (typed === undefined) return lastSeen()?.account;
  const ids = [...new Set([...accountIds(), ...Object.keys(config.accounts)])];
  const matches = ids.filter((id) => findName(typed, [id, accountLabel(id, config)]));
  if (matches.length > 1)
    throw new Failure(`Several accounts are called "${typed}". Give an id: ${matches.join(', ')}.`, EXIT_USAGE);
  if (matches.length === 1) return matches[0];
  const labels = ids.map((id) => accountLabel(id, config));
  const remedy = labels.length > 0 ? suggest(typed, labels) : 'Start agy and sign in, so that the bar sees one.';
  throw new Failure(`There is no account "${typed}". ${remedy}`, EXIT_USAGE);
}

/** An account's quota, usage and verdict for one model, as the bar of its latest session on that model shows them. */
export function standingOn(
  account: Account,
  model: string,
  summary: Summary,
  config: Config,
): Standing & { verdict: Verdict } {
  const now = Date.now();
  const sessions = (attempt('reading the sessions', liveSessions) ?? []).sort((a, b) => b.seenAt - a.seenAt);
  const session = sessions.find((each) => each.account === account.id && each.modelId === model);
  const others = sessions.filter((each) => each !== session);
  const view = session ?? { account: account.id, model };
  const standing = standingOf(view, { account, others, summary, settings: config, now, machineTime: now });
  return {
    ...standing,
    verdict: verdictOn(model, { ...standing, isWorking: isUnderWay(session?.turn) }, quotaOptionsOf(config)),
  };
}

/** An account's report, plus each window's worth in dollars and the turns left on each recent model. */
export function fullReport(account: Account, standing: Standing): AccountReport {
  const { quota, usage = {}, now } = standing;
  const { outlook } = usage;
  const report = reportOn(account, standing);
  const replayed = replay(readFetches(account.id, (report.readAt ?? now) - RECENT));
  const windows = report.windows.map((window) => ({
    ...window,
    fiveHourWindowsLeft: fiveHourWindowsLeft(window, replayed),
    worth: outlook && worthOf(window.name, quota, outlook),
    error: outlook?.rates.buckets[window.name]?.error,
  }));
  const models = recentModels(usage).map((model) => ({
    model,
    turnsLeft: outlook && turnsLeftOn(model, quota, outlook),
  }));
  return { ...report, windows, models };
}

/** The model that was last used on an account, or else Gemini. */
export function modelLastUsedOn(account: string | undefined): string {
  const seen = lastSeen();
  return (seen?.account === account ? seen?.model : undefined) ?? familyLabel('gemini');
}
