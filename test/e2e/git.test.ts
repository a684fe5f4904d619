import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findRepository } from '../../src/git/repository';
import { readStatus } from '../../src/git/status';
import { commit, git, gitMayFail, hasReftable, repository } from '../support/git';
import { start } from '../support/host';
import { CONFIG, filesIn, inHome, install, processes, readIfThere, STATE, write } from '../support/machine';
import { payload } from '../support/payloads';

const headOf = (folder: string) => findRepository(inHome(folder))?.head;
const statusOf = (folder: string) => readStatus(inHome(folder), true, 20_000);

function diverge(folder: string): void {
  git(folder, 'checkout', '-qb', 'topic');
  commit(folder, 'a.txt', 'topic\n');
  git(folder, 'checkout', '-q', 'main');
  commit(folder, 'a.txt', 'main\n');
}

describe.each([
  ['files', [], true],
  ['reftable', ['--ref-format=reftable'], hasReftable],
  ['SHA-256 reftable', ['--ref-format=reftable', '--object-format=sha256'], hasReftable],
])('HEAD, kept in %s', (_, flags, isSupported) => {
  test.runIf(isSupported)(
    'is read with no commits, in a subfolder, among many branches, detached and in a worktree',
    () => {
      git('.', 'init', '-q', '-b', '功能/🚀', ...flags, 'shop');
      expect(headOf('shop')).toEqual({ branch: '功能/🚀' });
      commit('shop', 'deep/er/a.txt', '');
      execFileSync('git', ['-C', inHome('shop'), 'update-ref', '--stdin'], {
        input: Array.from({ length: 400 }, (_, at) => `create refs/heads/b${at} HEAD\n`).join(''),
      });
      git('shop', 'checkout', '-q', 'b7');
      git('shop', 'pack-refs', '--all');
      expect(headOf('shop/deep/er')).toEqual({ branch: 'b7' });
      git('shop', 'worktree', 'add', '-q', '../hotfix', 'b9');
      expect(headOf('hotfix')).toEqual({ branch: 'b9', worktree: 'hotfix' });
      git('shop', 'checkout', '-q', '--detach');
      expect(headOf('shop')).toEqual({ commit: git('shop', 'rev-parse', 'HEAD').slice(0, 7) });
    },
  );

  test.runIf(isSupported).each([
    ['merge', 'merging'],
    ['rebase', 'rebasing 1/1'],
    ['cherry-pick', 'cherry-picking'],
  ])('shows a %s until it is over', (command, operation) => {
    repository('shop', ...flags);
    diverge('shop');
    gitMayFail('shop', command, 'topic');
    expect(headOf('shop')).toEqual({ branch: 'main', operation });
    git('shop', command, '--abort');
    expect(headOf('shop')).toEqual({ branch: 'main' });
  });
});

test('a submodule has its own branch, and a FIFO for HEAD blocks nothing', () => {
  repository('shop');
  git('shop', 'submodule', 'add', '-q', repository('library'), 'library');
  git('shop/library', 'checkout', '-qb', 'inner');
  expect(headOf('shop/library')).toEqual({ branch: 'inner' });
  mkdirSync(inHome('odd/.git'), { recursive: true });
  execFileSync('mkfifo', [inHome('odd/.git/HEAD')]);
  expect(headOf('odd')).toBeUndefined();
});

describe('asking git', () => {
  test('never runs a program that the repository or its submodule names', async () => {
    const trap = write('trap', '#!/bin/sh\n: > "$HOME/sprung"; cat', 0o755);
    repository('shop');
    git('shop', 'submodule', 'add', '-q', repository('library'), 'library');
    for (const folder of ['shop', 'shop/library']) {
      commit(folder, '.gitattributes', '* filter=Evil diff=evil\n');
      write(`${folder}/included`, `[filter "Evil"]\nclean = ${trap}\nrequired = true\n`);
      for (const key of ['core.fsmonitor', 'diff.evil.textconv', 'diff.external']) git(folder, 'config', key, trap);
      git(folder, 'config', 'include.path', inHome(folder, 'included'));
      write(`${folder}/a.txt`, 'two\n');
    }
    rmSync(inHome('sprung'), { force: true });
    expect(await statusOf('shop')).toMatchObject({ untracked: 1, lines: { added: 2, removed: 2 } });

    // What can't be disarmed for sure is not asked at all.
    for (const key of ['filter.a=b.clean', 'lfs.extension.evil.clean']) {
      git('shop', 'config', key, trap);
      expect(await statusOf('shop')).toBeUndefined();
      git('shop', 'config', '--unset', key);
    }
    expect(existsSync(inHome('sprung'))).toBe(false);
    git('shop', 'status');
    expect(existsSync(inHome('sprung'))).toBe(true);
  });

  test("still runs the user's global filter, even where the repository overrides it", async () => {
    write('.gitconfig', '[filter "shout"]\nclean = tr a-z A-Z\n');
    repository('shop');
    commit('shop', '.gitattributes', '*.md filter=shout\n');
    commit('shop', 'b.md', 'quiet\n');
    git('shop', 'config', 'filter.shout.clean', 'cat');
    utimesSync(inHome('shop/b.md'), 1, 1);
    expect(await statusOf('shop')).toMatchObject({ modified: 0 });
  });

  test('never writes the index, nor clashes with 200 adds and commits', async () => {
    repository('shop');
    utimesSync(inHome('shop/a.txt'), 1, 1);
    const index = () => statSync(inHome('shop/.git/index')).mtimeMs;
    const before = index();
    await statusOf('shop');
    expect(index()).toBe(before);

    const loop =
      'cd shop; for n in $(seq 200); do echo $n > n; git add . && git -c user.name=T -c user.email=t@example.com -c gc.auto=0 -c maintenance.auto=0 commit -qm n || exit 1; done';
    const { child, done } = start('/bin/sh', ['-c', loop]);
    for (let asked = 0; asked < 200 || child.exitCode === null; asked++) await statusOf('shop');
    expect(await done).toMatchObject({ status: 0, stderr: '' });
  });
});

describe('the installed bar', () => {
  const inShop = (fields = {}) => payload({ cwd: inHome('shop'), ...fields });
  const jobs = () => filesIn(STATE).filter((file) => file.endsWith('.job'));

  test('shows changes, counts, lines, ahead and behind, from the background', async () => {
    git('.', 'clone', '-q', repository('origin'), 'shop');
    commit('origin', 'theirs', '');
    commit('shop', 'mine', '');
    git('shop', 'fetch', '-q');
    write(CONFIG, { rows: [[{ type: 'git', counts: true, lines: true }]] });
    const refresh = install();
    expect(refresh(inShop())).toBe('main');
    await expect.poll(() => refresh(inShop())).toBe('main ✓ ↑1 ↓1');

    write('shop/staged', 'x\ny\n');
    git('shop', 'add', '.');
    write('shop/a.txt', 'two\n');
    write('shop/new', '');
    await expect.poll(() => refresh(inShop())).toBe('main* ↑1 ↓1 +1 ~1 ?1 · +3/-1');
  });

  test("asks again at the end of a turn, for that turn's edits", async () => {
    repository('shop');
    write(CONFIG, { rows: [['git']] });
    const refresh = install();
    // The wait is short, so a loaded machine may need another turn; a cache that is never renewed fails them all.
    const turn = async () => {
      write('shop/a.txt', 'one\n');
      await expect.poll(() => refresh(inShop())).toBe('main ✓');
      await expect.poll(jobs).toEqual([]);
      write('shop/a.txt', 'edited\n');
      return refresh(inShop({ agent_state: 'idle' }));
    };
    let bar = await turn();
    for (let tries = 0; tries < 15 && bar !== 'main*'; tries++) bar = await turn();
    expect(bar).toBe('main*');
  });

  test.each([
    ['sleeps', '/bin/sleep 60; : "$HOME"'],
    ['fails', 'exit 128'],
    ['is missing', undefined],
  ])('shows the branch, and neither clean nor dirty, when git %s', async (_, script) => {
    repository('shop');
    write(CONFIG, { rows: [['git']] });
    if (script) write('tools/git', `#!/bin/sh\necho >> "$HOME/calls"; ${script}`, 0o755);
    const refresh = install();
    const bar = (state: string) => refresh(inShop({ agent_state: state }), { PATH: inHome('tools') });
    expect(['working', 'working', 'idle', 'working', 'idle'].map(bar)).toEqual(Array(5).fill('main'));
    expect(processes('tools/git').length).toBeLessThanOrEqual(1);
    await expect.poll(() => [...processes(), ...jobs()]).toEqual([]);
    expect(bar('idle')).toBe('main');
    expect(readIfThere('calls') !== '').toBe(script !== undefined);
  });

  test('starts no git at all when its status is off', async () => {
    repository('shop');
    write(CONFIG, { rows: [[{ type: 'git', status: false }]] });
    expect(install()(inShop())).toBe('main');
    expect(filesIn(`${STATE}/cache`)).toEqual([]);
  });
});
