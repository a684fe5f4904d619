import { startOfDay } from '../../text/calendar';
import { tokenReport } from '../../usage/report';
import { conversationFolders, loadLibrary } from './conversations';
import { summaries, type UsageJob } from './summary';

/** Runs in the worker. */
export async function performUsageJob({ result }: UsageJob, settingsFiles: string[]): Promise<void> {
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
  summaries.write(result, { startedAt, days: isUnknown ? undefined : days });
}
