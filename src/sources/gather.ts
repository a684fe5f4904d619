import type { Parsed } from '../payload/parse';
import type { Session } from '../payload/session';
import { assess } from '../quota/window';
import type { Facts } from '../segments/segment';
import { homeFolder } from '../system/paths';
import type { Sanitizer } from '../text/sanitize';
import { lastResult } from './commands';
import { findRepository, type Head } from './git/repository';
import { ownTracks } from './quota';

export const nowOf = (session: Session) => session.clock ?? Date.now();

/** git's names are outside text, and may repeat a personal value. */
export function safeHead(head: Head, sanitize: Sanitizer): Head {
  const { branch, worktree } = head;
  return { ...head, branch: branch && sanitize(branch), worktree: worktree && sanitize(worktree) };
}

/** The facts that can be had without writing or starting anything. Without history, the buckets are the payload's own. */
export function passiveFacts(
  parsed: Parsed,
  now = nowOf(parsed.session),
  tracks = ownTracks(parsed.session, now),
): Facts {
  const { folder, sanitize } = parsed;
  return {
    now,
    home: homeFolder(),
    quota: tracks.map((track) => assess(track, now)),
    turnCost: () => undefined,
    git() {
      const repository = folder ? findRepository(folder) : undefined;
      return repository && { head: safeHead(repository.head, sanitize) };
    },
    command: ({ run }) => sanitize(lastResult(run, folder)?.output ?? ''),
    otherSessions: () => [],
    machine: () => ({
      name: sanitize((require('node:os') as typeof import('node:os')).hostname()),
      remote: Boolean(process.env.SSH_CONNECTION ?? process.env.SSH_TTY),
    }),
  };
}
