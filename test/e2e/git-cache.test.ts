import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { cachedStatus, renewStatus } from '../../src/sources/git/cache';
import { findRepository, type Repository } from '../../src/sources/git/repository';
import { MINUTE } from '../../src/text/time';
import { commit, git, repository } from '../support/git';
import { inHome, write } from '../support/machine';

function shop(): Repository {
  const found = findRepository(inHome('shop'));
  if (!found) throw new Error('The repository was not found');
  return found;
}

const renew = () => renewStatus(shop(), false, MINUTE);
const cached = () => cachedStatus(shop());

beforeEach(() => {
  repository('shop');
  commit('shop', 'b.txt', '');
});

afterEach(() => {
  vi.unstubAllEnvs();
});

test('a renewal finds the edits made since a result that is still fresh', async () => {
  await renew();
  write('shop/a.txt', 'edited\n');
  expect(cached()).toMatchObject({ modified: 0 });
  await renew();
  expect(cached()).toMatchObject({ modified: 1 });
});

test.each([
  ['another branch', 'main', 'topic'],
  ['a branch, once HEAD is detached', 'main', 'main~0'],
  ['another detached commit', 'main~0', 'main~1'],
])('the status of %s is never shown', async (_, before, after) => {
  git('shop', 'branch', 'topic');
  git('shop', 'checkout', '-q', before);
  await renew();
  expect(cached()).toBeDefined();
  git('shop', 'checkout', '-q', after);
  expect(cached()).toBeUndefined();
});

test("the status from a session with other values of git's variables is never shown", async () => {
  await renew();
  expect(cached()).toBeDefined();
  vi.stubEnv('GIT_INDEX_FILE', inHome('other-index'));
  expect(cached()).toBeUndefined();
});
