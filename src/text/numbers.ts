/** Formats a share from 0 to 1. It never rounds to 0% or 100%: 0.001 is `<1%` and 0.999 is `99%`. */
export function formatPercent(share: number): string {
  if (share <= 0) return '0%';
  if (share >= 1) return '100%';
  return share < 0.005 ? '<1%' : `${Math.min(99, Math.round(share * 100))}%`;
}

/** `870`, `33k`, `1.0M` or `2.4B`. */
export function formatTokens(count: number): string {
  if (count < 999.5) return String(Math.round(count));
  if (count < 999_500) return `${Math.round(count / 1000)}k`;
  return count < 999_950_000 ? `${(count / 1e6).toFixed(1)}M` : `${(count / 1e9).toFixed(1)}B`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export const formatDollars = (amount: number) => (amount > 0 && amount < 0.005 ? '<$0.01' : `$${amount.toFixed(2)}`);

/** Appends `+` when the total omits calls that have no price. */
export const formatCost = ({ dollars, isPartial }: { dollars: number; isPartial: boolean }) =>
  formatDollars(dollars) + (isPartial ? '+' : '');

const MULTIPLES: Record<string, number> = { k: 1e3, m: 1e6, b: 1e9 };

/** A number as people type it, such as `150k`, `1.5M` or `20,000`; undefined for anything else. */
export function parseAmount(typed: string): number | undefined {
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?|\d{1,3}(?:,\d{3})+) ?([kmb])?$/.exec(typed.trim().toLowerCase()) ?? [];
  if (digits === undefined) return undefined;
  const amount = Number(digits.replaceAll(',', ''));
  return unit ? Math.round(amount * (MULTIPLES[unit] ?? 1)) : amount;
}
