import { findRepository } from '../git/repository';
import { lastOutput } from '../jobs/command';
import type { Parsed } from '../payload/parse';
import type { Session } from '../payload/session';
import { assess } from '../quota/window';
import type { Facts } from '../segments/segment';
import { homeFolder } from '../store/paths';
import { clean } from '../text/clean';

export const nowOf = (session: Session) => session.clock ?? Date.now();

/** The facts that can be had without writing or starting anything. Without history, the buckets are the payload's own. */
export function passiveFacts({ session, folder }: Parsed, now = nowOf(session), buckets = session.buckets): Facts {
  return {
    now,
    home: homeFolder(),
    quota: buckets.map((bucket) => assess(bucket, now)),
    git: () => (folder ? findRepository(folder) : undefined),
    command: ({ run }) => lastOutput(run, folder),
    otherSessions: () => [],
    machine: () => ({
      name: clean((require('node:os') as typeof import('node:os')).hostname()),
      remote: Boolean(process.env.SSH_CONNECTION ?? process.env.SSH_TTY),
    }),
  };
}
