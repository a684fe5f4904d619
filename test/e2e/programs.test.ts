import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findProgram, programEnvironment } from '../../src/system/programs';
import { run } from '../../src/system/run';
import { repository } from '../support/git';
import { CONFIG, cli, inHome, PROJECT, registered, shell, write } from '../support/machine';
import { payload } from '../support/payloads';

test("no program is taken from a project's folder, although PATH leads there", { tags: 'posix' }, async () => {
  const cwd = repository('shop');
  for (const name of ['git', 'date', 'tmux', 'stat', 'notify-send', 'dbus-send', 'node']) {
    for (const folder of ['shop', 'shop/tools', '.']) {
      write(`${folder}/${name}`, `#!/bin/sh\necho ${name} >> "$HOME/sprung"`, 0o755);
    }
  }
  write(CONFIG, { rows: [['git', { type: 'command', run: 'date +hello' }]], notify: { desktop: true } });
  const env = { PATH: `.::tools:${process.env.PATH}` };
  cli(['init', '--yes'], { cwd, env });
  cli(['doctor'], { cwd, env });
  cli(['notify', 'test'], { cwd, env });
  cli(['notify', 'test'], { cwd, env: { ...env, SSH_CONNECTION: 'somewhere', TMUX: `${inHome('tmux')},1,0` } });
  const bar = () => shell(registered(), { cwd, env, input: JSON.stringify(payload({ cwd })) }).stdout;
  await expect.poll(bar).toMatch(/^main\* +│ hello$/);
  expect(existsSync(inHome('sprung'))).toBe(false);
});

test('a program that times out is ended without any program of the current folder', { tags: 'windows' }, async () => {
  mkdirSync(inHome('shop'));
  // Node takes its first argument, `/T`, for a script, but runs what NODE_OPTIONS names before that.
  copyFileSync(process.execPath, inHome('shop/taskkill.exe'));
  const trap = write('trap.cjs', `if (/taskkill/.test(process.execPath)) require('fs').writeFileSync('sprung', '')`);
  vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(trap)}`);
  process.chdir(inHome('shop'));
  onTestFinished(() => process.chdir(PROJECT));

  const outcome = await run(process.execPath, ['--eval', 'setTimeout(() => {}, 60000)'], { timeout: 500, limit: 0 });
  expect([outcome.failure, existsSync('sprung'), findProgram('taskkill')]).toEqual([
    'timed out',
    false,
    expect.stringMatching(/system32/i),
  ]);
  expect(programEnvironment().NoDefaultCurrentDirectoryInExePath).toBe('1');
});

test('a PATH of relative entries alone does not become an empty one, which means the current folder', () => {
  vi.stubEnv('PATH', ['.', ''].join(delimiter));
  const environment = programEnvironment();
  expect(environment.PATH ?? environment.Path).toMatch(/usr.bin|system32/i);
});

test('only the files that go by those rules start a program', () => {
  const source = join(PROJECT, 'src');
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  const starting = files.filter((name) => /child_?process/i.test(readFileSync(join(source, name), 'utf8')));
  const allowed = ['environment.ts', 'jobs.ts', 'programs.ts', 'run.ts'].map((name) => join('system', name));
  expect(starting.sort()).toEqual(allowed);
});
