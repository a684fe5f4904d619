import type { Parsed } from '../../payload/parse';
import type { Request } from '../../segments/facts';
import type { GitFacts, Status } from '../../segments/git-facts';
import { noteError } from '../../system/last-error';
import { cachedStatus, renewIfOld, renewStatus } from './cache';
import { findRepository, type Repository } from './repository';
import { readStatus } from './status';

/** Where the status comes from: git itself, which leaves no trace, or the cache, which may be renewed first. */
type Freshness = 'ask' | 'cached' | 'renew if old' | 'renew now';

const ASK_TIMEOUT_MS = 2000;

async function statusOf(repository: Repository, lines: boolean, freshness: Freshness): Promise<Status | undefined> {
  if (freshness === 'ask') return readStatus(repository.root, lines, ASK_TIMEOUT_MS);
  try {
    if (freshness === 'renew now') await renewStatus(repository, lines);
    if (freshness === 'renew if old') await renewIfOld(repository, lines);
    return cachedStatus(repository);
  } catch (error) {
    // The branch is still worth showing.
    noteError('asking git', error);
    return undefined;
  }
}

export async function gitFacts(
  { folder, sanitize }: Parsed,
  requests: Request<'git'>[],
  freshness: Freshness,
): Promise<GitFacts | undefined> {
  const repository = folder ? findRepository(folder) : undefined;
  if (!repository) return undefined;
  const { branch, worktree } = repository.head;
  const head = { ...repository.head, branch: branch && sanitize(branch), worktree: worktree && sanitize(worktree) };
  if (requests.every((request) => request === 'head')) return { head };
  return { head, status: await statusOf(repository, requests.includes('lines'), freshness) };
}
