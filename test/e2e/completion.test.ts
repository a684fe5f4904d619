/** @module-tag posix */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cli, EXECUTABLE, inHome, write } from '../support/machine';
import { hasTmux, openTerminal } from '../support/tmux';

const BASH_COMPLETION = '/usr/share/bash-completion/bash_completion';
const isInstalled = (shell: string) => spawnSync(shell, ['--version']).status === 0;
const scriptFor = (shell: string) => cli(['completion', shell]).stdout;

/** Each is set up as docs/install.md says, with `ready>` as its prompt. */
const SHELLS = [
  {
    name: 'bash',
    isThere: isInstalled('bash') && existsSync(BASH_COMPLETION),
    setUp() {
      write('.local/share/bash-completion/completions/agy-glance', scriptFor('bash'));
      write('.bashrc', `source ${BASH_COMPLETION}\nPS1='ready> '`);
    },
  },
  {
    name: 'zsh',
    isThere: isInstalled('zsh'),
    setUp() {
      write('.zshenv', 'unsetopt global_rcs');
      write('.zshrc', "autoload -U compinit && compinit -u\nsource <(agy-glance completion zsh)\nPS1='ready> '");
    },
  },
  {
    name: 'fish',
    isThere: isInstalled('fish'),
    setUp() {
      write('.config/fish/completions/agy-glance.fish', scriptFor('fish'));
      write('.config/fish/config.fish', "set fish_autosuggestion_enabled 0\nfunction fish_prompt; echo 'ready> '; end");
      // Without this folder, fish starts to read every manual page in the background.
      mkdirSync(inHome('.local/share/fish/generated_completions'), { recursive: true });
    },
  },
];

const COMPLETIONS = [
  ['unin', 'uninstall'],
  ['config che', 'config check'],
  ['quota --max', 'quota --max-age'],
  ['preview --preset tw', 'preview --preset two-row'],
  ['config add usa', 'config add usage'],
  ['config remove cac', 'config remove cache'],
  ['config add turn --after cont', 'config add turn --after context'],
  ['config set segments.git.maxW', 'config set segments.git.maxWidth'],
];

describe.runIf(hasTmux).each(SHELLS)('in $name', ({ name, isThere, setUp }) => {
  test.runIf(isThere)('Tab completes commands, flags, their choices and config keys', async () => {
    mkdirSync(inHome('tools'));
    symlinkSync(EXECUTABLE, inHome('tools/agy-glance'));
    setUp();
    const terminal = openTerminal(`PATH="$HOME/tools:$PATH" exec ${name}`);
    await terminal.sees('ready>');
    for (const [typed, completed] of COMPLETIONS) {
      const keys = `agy-glance ${typed}`.replaceAll(' ', ' Space ').replace('--', '- -');
      await terminal.press(`C-u ${keys} Tab`, `ready> agy-glance ${completed}`);
    }
  });
});

test.each([
  ['preview --theme', 'nord'],
  ['usage --by', 'project'],
  ['quota --line', 'waybar'],
  ['wait --until', 'approval'],
  ['completion', 'fish'],
  ['config get', 'notify.desktop'],
  ['config unset', 'theme'],
])('after `%s`, %s is offered', (typed, value) => {
  const lines = cli(['complete', '--', ...typed.split(' '), '']).stdout.split('\n');
  expect(lines.map((line) => line.split('\t')[0])).toContain(value);
});

test.runIf(isInstalled('bash'))('the bash script can be sourced twice', () => {
  const script = write('completion', scriptFor('bash'));
  const { status, stderr } = spawnSync('bash', ['-c', 'source "$0"; source "$0"', script], { encoding: 'utf8' });
  expect([status, stderr]).toEqual([0, '']);
});
