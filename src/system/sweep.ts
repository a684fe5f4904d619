import { join } from 'node:path';
import { DAY, MINUTE, SECOND } from '../basics/units';
import { listFolder, modifiedAt, remove } from './files';
import { statePath } from './paths';

/** How long a file may lie untouched. What isn't listed is removed by its owner. */
const LIFETIMES: [name: RegExp, lifetime: number][] = [
  [/\.tmp$/, 10 * SECOND],
  [/\.(job|session-event)$/, 10 * MINUTE],
  [/^(git|command|usage|turn)-/, 2 * DAY],
  [/\.(quota|conversation)-event$/, 40 * DAY],
];

/** Removes what killed runs left behind, and caches and markers that nothing reads any more. */
export function sweepState(): void {
  const inside = (parent: string) => listFolder(statePath(parent)).map((name) => join(parent, name));
  for (const folder of ['.', 'sessions', 'cache', 'events', 'quota', ...inside('quota'), ...inside('watch')]) {
    for (const name of listFolder(statePath(folder))) {
      const lifetime = LIFETIMES.find(([pattern]) => pattern.test(name))?.[1];
      if (lifetime === undefined) continue;
      const file = statePath(folder, name);
      if (Math.abs(Date.now() - (modifiedAt(file) ?? 0)) > lifetime) remove(file);
    }
  }
}
