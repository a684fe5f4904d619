/** Work for the background. `result` is the cache file to fill; `timeout` is in milliseconds. */
export type Job = {
  timeout: number;
} /** `stamp` holds the times of HEAD and the index, and `branch` is a key for the branch that the status is of. */ & (
  | { kind: 'git'; result: string; stamp: string; branch: string; lines: boolean }
  | { kind: 'command'; result: string; run: string; input: string }
  | { kind: 'notify'; run: string; variables: Record<string, string> }
);

/** How long after its timeout a job may still be winding up. */
export const GRACE_MS = 2000;

/** The variable that hands the worker a job's folder and the personal values to hide. */
export const PRIVATE_VARIABLE = 'AGY_GLANCE_PRIVATE';
