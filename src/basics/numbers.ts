export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

export function sum(values: readonly number[]): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** The value that has half of the weight on either side. Of two in the middle it is the lower. */
export function weightedMedian(items: { value: number; weight: number }[]): number | undefined {
  const half = sum(items.map(({ weight }) => weight)) / 2;
  let passed = 0;
  for (const { value, weight } of items.toSorted((a, b) => a.value - b.value)) {
    passed += weight;
    if (passed >= half) return value;
  }
  return undefined;
}

export const median = (values: number[]) => weightedMedian(values.map((value) => ({ value, weight: 1 })));

/** The value that this share of the values lie below. */
export function quantile(values: number[], share: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))];
}
