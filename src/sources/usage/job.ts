import type { Summary } from '../../ledger/summary';
import { summarize } from '../../ledger/summary';
import type { Renewed } from '../../system/cache';
import { loadConfig } from '../config-file';
import { liveSessions } from '../sessions/records';
import { shelvesBeside } from './conversations';
import { loadLedger } from './ledger';

/** Runs in the worker. */
export async function summarizeUsage(settingsFiles: string[]): Promise<Renewed<Summary>> {
  const now = Date.now();
  const options = { prices: loadConfig().prices, now };
  const { ledger, skipped, hasConversations } = await loadLedger(shelvesBeside(settingsFiles), options);
  const summary = summarize(ledger, liveSessions(), now);
  const hasTokens = Object.values(summary.days ?? {}).some(Boolean);
  const isUnknown = !hasConversations || (!hasTokens && skipped.unfamiliar !== undefined);
  return { value: isUnknown ? { ...summary, days: undefined } : summary };
}
