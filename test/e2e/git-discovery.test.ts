/** @module-tag posix */
import { mkdirSync, symlinkSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { findRepository } from '../../src/sources/git/repository';
import { readStatus } from '../../src/sources/git/status';
import { commit, git, gitMayFail, repository } from '../support/git';
import { inHome, write } from '../support/machine';

beforeEach(() => {
  repository('outer');
  git('outer', 'checkout', '-qb', 'outer');
  write('outer/a.txt', 'edited\n');

  repository('shop');
  git('shop', 'checkout', '-qb', 'shop');
  commit('shop', 'deep/er/b.txt', 'b\n');
  git('shop', 'worktree', 'add', '-q', '../hotfix');
  git('.', 'clone', '-q', '--bare', 'shop', 'bare.git');
  write('shop/staged', '');
  git('shop', 'add', '.');
  write('shop/untracked', '');

  mkdirSync(inHome('plain'));
  symlinkSync(inHome('shop/deep'), inHome('link'));
  symlinkSync(inHome('shop/deep'), inHome('outer/link'));
  symlinkSync(inHome('plain'), inHome('outer/way-out'));
  write('outer/broken/.git', 'gitdir: ../gone\n');
  write('outer/hollow/.git/HEAD', 'ref: refs/heads/hollow\n');
});

function gitsAnswer(folder: string) {
  const branch = gitMayFail(folder, 'branch', '--show-current').stdout.trim() || undefined;
  const { status, stdout } = gitMayFail(folder, '--no-optional-locks', 'status', '--porcelain');
  if (status !== 0) return { branch };
  const count = (entry: RegExp) => stdout.match(entry)?.length ?? 0;
  return { branch, staged: count(/^\w/gm), modified: count(/^.\w/gm), untracked: count(/^\?/gm) };
}

async function ourAnswer(folder: string) {
  const found = findRepository(inHome(folder));
  if (!found) return {};
  const status = await readStatus(found.root, false, 20_000);
  const { staged, modified, untracked } = status ?? {};
  return { branch: found.head.branch, staged, modified, untracked };
}

// In a variable, ~ stands for the test's home.
test.each<[string, Record<string, string>, string | undefined]>([
  ['link', {}, 'shop'],
  ['outer/link/er', {}, 'shop'],
  ['outer/way-out', {}, undefined],
  ['outer/gone', {}, undefined],
  ['outer/broken', {}, undefined],
  ['outer/hollow', {}, 'outer'],
  ['bare.git/refs', {}, 'shop'],
  ['shop/.git/refs', {}, 'shop'],
  ['plain', { GIT_DIR: '~/shop/.git' }, 'shop'],
  ['outer', { GIT_DIR: '~/bare.git', GIT_WORK_TREE: '~/shop' }, 'shop'],
  ['outer/link', { GIT_DIR: '../.git', GIT_WORK_TREE: '..' }, 'shop'],
  ['plain', { GIT_DIR: '~/hotfix/.git', GIT_WORK_TREE: '~/hotfix' }, 'hotfix'],
  ['shop', { GIT_DIR: '~/plain' }, undefined],
  ['bare.git', { GIT_DIR: '' }, undefined],
  ['shop/deep', { GIT_WORK_TREE: '.' }, 'shop'],
  ['shop/deep', { GIT_INDEX_FILE: '~/outer/.git/index' }, 'shop'],
  ['shop/deep', { GIT_INDEX_FILE: '.git/worktrees/hotfix/index' }, 'shop'],
  ['shop', { GIT_COMMON_DIR: '~/gone' }, undefined],
  ['shop', { GIT_OBJECT_DIRECTORY: '~/gone' }, undefined],
  ['shop/deep/er', { GIT_CEILING_DIRECTORIES: '~/gone:~/shop/' }, undefined],
  ['shop/deep/er', { GIT_CEILING_DIRECTORIES: '~/link' }, undefined],
  ['shop/deep/er', { GIT_CEILING_DIRECTORIES: ':~/link' }, 'shop'],
  ['shop/deep', { GIT_CEILING_DIRECTORIES: '..:~/shop/deep:~' }, 'shop'],
  ['shop', { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'status.showUntrackedFiles', GIT_CONFIG_VALUE_0: 'no' }, 'shop'],
])('in %s with %j, we say what git says', async (folder, variables, branch) => {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value.replaceAll('~', inHome()));
  const expected = gitsAnswer(folder);
  expect(expected.branch).toBe(branch);
  expect(await ourAnswer(folder)).toEqual(expected);
});

test('GIT_CONFIG does not hide a filter from us', async () => {
  commit('shop', '.gitattributes', '* filter=own\n');
  git('shop', 'config', 'filter.own.clean', 'cat');
  write('shop/a.txt', 'two\n');
  vi.stubEnv('GIT_CONFIG', write('empty', ''));
  expect(await readStatus(inHome('shop'), false, 20_000)).toBeUndefined();
});
