import { noTokens } from '../../usage/report';
import type { Report } from './weekly';

const COUNTS = ['calls', 'input', 'cacheRead', 'cacheWrite', 'output', 'total'] as const;

/** A spreadsheet would run text that starts like a formula, so such text gets a leading apostrophe. */
function textCell(text: string): string {
  const inert = /^\s*[=+\-@]/.test(text) ? `'${text}` : text;
  return /[",;]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function usageCsv({ rows, total, elsewhere }: Report): string[] {
  const buckets = Object.keys(total.weeklyQuota ?? {});
  const unseen = elsewhere ? [{ key: 'elsewhere', ...noTokens(), weeklyQuota: elsewhere }] : [];
  const lines = [...rows, ...unseen].map((row) => [
    textCell(row.key),
    ...COUNTS.map((count) => row[count]),
    ...buckets.map((bucket) => row.weeklyQuota?.[bucket] ?? 0),
  ]);
  return [['key', ...COUNTS, ...buckets.map(textCell)], ...lines].map((cells) => cells.join(','));
}
