import { expect } from 'vitest';
import { CONFIG, processes, readIfThere, write } from './machine';

/** Turns notifications on. Returns a function that gives all that were sent, once every job has ended. */
export function hearNotices(settings: object = {}, config: object = {}): () => Promise<string[]> {
  const run = 'echo "$AGY_GLANCE_EVENT: $AGY_GLANCE_MESSAGE" >> "$HOME/told"';
  write(CONFIG, { ...config, notify: { run, ...settings } });
  return async () => {
    await expect.poll(() => processes('.local/state/agy-glance/events')).toEqual([]);
    return readIfThere('told').split('\n').filter(Boolean);
  };
}
