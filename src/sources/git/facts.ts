import type { Demand } from '../../basics/freshness';
import type { Parsed } from '../../payload/parse';
import type { Request } from '../../segments/facts';
import type { GitFacts, KnownStatus } from '../../segments/git-facts';
import { noteError } from '../../system/last-error';
import type { StatusRequest } from './cache';
import { cachedStatus, currentStatus } from './cache';
import { findRepository } from './repository';
import { readStatus } from './status';

/** Where the status comes from: git itself, which leaves no trace; the cache as it is; or the cache, renewed if due. */
type Source = 'git' | 'cache' | 'renewed cache';

const ASK_TIMEOUT_MS = 2000;

async function statusFrom(source: Source, request: StatusRequest): Promise<KnownStatus | undefined> {
  if (source === 'git') return { status: await readStatus(request.repository.root, request.lines, ASK_TIMEOUT_MS) };
  try {
    return source === 'cache' ? cachedStatus(request) : await currentStatus(request);
  } catch (error) {
    // The branch is still worth showing.
    noteError('asking git', error);
    return undefined;
  }
}

export async function gitFacts(
  { folder, sanitize }: Parsed,
  requests: Request<'git'>[],
  source: Source,
  when: Pick<Demand, 'now' | 'changedAt'>,
): Promise<GitFacts | undefined> {
  const repository = folder ? findRepository(folder) : undefined;
  if (!repository) return undefined;
  const { branch, worktree } = repository.head;
  const head = { ...repository.head, branch: branch && sanitize(branch), worktree: worktree && sanitize(worktree) };
  if (requests.every((request) => request === 'head')) return { head };
  return { head, ...(await statusFrom(source, { repository, lines: requests.includes('lines'), ...when })) };
}
