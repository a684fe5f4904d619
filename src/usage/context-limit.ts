// agy compacts a conversation long before the model's window is full, at a limit that only its database has.

/** The shares of the limit from which compaction is near. */
export const NEAR_LIMIT = { warn: 0.8, alarm: 0.95 };
/** agy compacts a call late, so the count may pass the limit a little. Beyond this, the limit must have moved. */
const PLAINLY_PASSED = 1.1;

/** How much of the limit the context has filled; undefined if we know no limit that still holds. */
export function shareOfLimit(tokens: number | undefined, limit: number | undefined): number | undefined {
  if (tokens === undefined || !limit) return undefined;
  return tokens > PLAINLY_PASSED * limit ? undefined : tokens / limit;
}
