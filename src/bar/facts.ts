import { findRepository } from '../git/repository';
import { lastOutput } from '../jobs/command';
import type { Parsed } from '../payload/parse';
import { assess } from '../quota/window';
import type { Facts } from '../segments/segment';
import { homeFolder } from '../store/paths';
import { clean } from '../text/clean';

/** The facts that can be had without history, and without writing or starting anything. */
export function passiveFacts({ session, folder }: Parsed): Facts {
  const now = session.clock ?? Date.now();
  return {
    now,
    home: homeFolder(),
    quota: session.buckets.map((bucket) => assess(bucket, now)),
    git: () => (folder ? findRepository(folder) : undefined),
    command: ({ run }) => lastOutput(run, folder),
    otherSessions: () => [],
    machine: () => ({
      name: clean((require('node:os') as typeof import('node:os')).hostname()),
      remote: Boolean(process.env.SSH_CONNECTION ?? process.env.SSH_TTY),
    }),
  };
}
