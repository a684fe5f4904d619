import { startOfDay } from '../../basics/calendar';
import type { Renewed } from '../../system/cache';
import { tokenReport } from '../../usage/report';
import { conversationFolders, loadLibrary } from './conversations';
import type { Summary } from './summary';

/** Runs in the worker. */
export async function summarizeUsage(settingsFiles: string[]): Promise<Renewed<Summary>> {
  const startedAt = Date.now();
  const { conversations, skipped } = await loadLibrary(conversationFolders(settingsFiles));
  const { rows } = tokenReport(conversations, {
    by: 'day',
    since: startOfDay(startedAt, -7),
    until: Infinity,
    home: '',
  });
  const isUnknown = conversations.length === 0 || (rows.length === 0 && skipped.unfamiliar !== undefined);
  const days = Object.fromEntries(rows.map(({ key, total }) => [key, total]));
  return { value: { days: isUnknown ? undefined : days } };
}
