/** A share of 0 to 1. Only nothing is 0% and only everything is 100%. */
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
