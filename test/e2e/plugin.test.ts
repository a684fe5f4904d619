/** @module-tag posix */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isThorough } from '../support/effort';
import { CONFIG, EXECUTABLE, inHome, PROJECT, read, registered, SETTINGS, shell, write } from '../support/machine';
import { payload } from '../support/payloads';

const PLUGIN = '.gemini/config/plugins/agy-glance';
const SETUP = 'agy-glance-setup';
const CONFIGURE = 'agy-glance-configure';

const readProject = (path: string) => readFileSync(join(PROJECT, path), 'utf8');
const readSkill = (name: string) => readProject(`skills/${name}/SKILL.md`);

/** Every line of a skill's code blocks, and every inline command line, in the order of the text. */
function commandsOf(skill: string): string[] {
  const matches = readSkill(skill).matchAll(/```sh\n(.*?)```|`([^`\n]+)`/gs);
  return [...matches].flatMap(([, block, inline]) => {
    if (block) return block.trim().split(/\n */);
    return /^(agy|agy-glance|node|npm|npx) /.test(inline) ? [inline] : [];
  });
}

/** Lays the repository out as `agy plugin install` does: no dependencies, no build and no `.git`. */
function copyPlugin(): void {
  const listing = execFileSync('git', ['-c', 'safe.directory=*', 'ls-files', '-coz', '--exclude-standard'], {
    cwd: PROJECT,
    encoding: 'utf8',
  });
  const files = listing.split('\0').filter((file) => file !== '' && existsSync(join(PROJECT, file)));
  for (const file of files) cpSync(join(PROJECT, file), inHome(PLUGIN, file));
}

/** Fetching the build tools takes half a minute, so this npm lends the project's own, and takes them away again. */
const quickNpm = (npm: string) => `#!/bin/sh
case $1 in
  ci) ln -s '${PROJECT}/node_modules' node_modules ;;
  prune) for folder; do :; done; rm "$folder/node_modules" ;;
  *) exec '${npm}' "$@" ;;
esac`;

/** A PATH with no `agy-glance` but the test's own, even where the developer has one installed. */
function pathOfOwnTools(): string {
  mkdirSync(inHome('tools'));
  symlinkSync(process.execPath, inHome('tools/node'));
  const npm = shell('command -v npm').stdout.trim();
  if (isThorough) symlinkSync(npm, inHome('tools/npm'));
  else write('tools/npm', quickNpm(npm), 0o755);
  const others = process.env.PATH.split(':').filter((folder) => !existsSync(join(folder, 'agy-glance')));
  return [inHome('tools'), ...others].join(':');
}

function run(command: string, PATH: string): string {
  // `npm test` names the developer's cache in the environment, and it holds every package already.
  const env = {
    PATH,
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
  const { status, stdout, stderr } = shell(command, { env, timeout: 240_000 });
  expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** Finds the program as the skill says to, runs the skill's other commands with it, and returns its name. */
function followConfigureSkill(PATH: string): string {
  const commands = commandsOf(CONFIGURE);
  const probes = commands.filter((command) => command.endsWith(' --version'));
  const answering = probes.find((probe) => shell(probe, { env: { PATH } }).status === 0);
  const program = answering.replace(' --version', '');

  const changes = commands.filter((command) => !probes.includes(command));
  const outputs = changes.map((command) => run(command.replace(/^agy-glance/, program), PATH));
  const firstPreview = outputs[changes.findIndex((command) => command.includes('preview'))];
  expect(firstPreview).toMatch(/^.*\p{Script=Han}.*\n.+\n$/u);
  expect(JSON.parse(read(CONFIG))).toMatchObject({ preset: 'minimal', style: 'pills', notify: { desktop: true } });
  return program;
}

describe("the skills' commands", () => {
  test("build, install, change and remove the bar from the plugin's own copy", { timeout: 300_000 }, () => {
    copyPlugin();
    const PATH = pathOfOwnTools();
    const original = { statusLine: { type: 'command', command: 'old' } };
    write(SETTINGS, original);
    const commands = commandsOf(SETUP);
    const removal = commands.pop();

    for (const command of commands) run(command, PATH);
    expect(shell(registered(), { input: JSON.stringify(payload()) }).stdout).toContain('62% left');
    expect(existsSync(inHome(PLUGIN, 'node_modules/tsup'))).toBe(false);
    expect(followConfigureSkill(PATH)).toContain(PLUGIN);

    write('shortcut', `${/`(agy-glance\(\).*?)`/.exec(readSkill(SETUP))[1]}\nagy-glance config get style`);
    expect(run('bash shortcut', PATH)).toBe('pills\n');

    run(removal, PATH);
    expect(JSON.parse(read(SETTINGS))).toEqual(original);
  });

  test('change a bar that was installed with npm, while the plugin is unbuilt', () => {
    copyPlugin();
    const PATH = pathOfOwnTools();
    symlinkSync(EXECUTABLE, inHome('tools/agy-glance'));
    expect(followConfigureSkill(PATH)).toBe('agy-glance');
  });

  test.each([SETUP, CONFIGURE])('in %s start neither agy nor the editor', (skill) => {
    for (const command of commandsOf(skill)) {
      expect(command).toMatch(/^(agy-glance|node|npm) /);
      expect(command).not.toMatch(/ (agy|configure|sudo|--global|-g)( |$)/);
    }
  });
});

describe('an unbuilt package', () => {
  const executable = () => inHome(PLUGIN, 'bin/agy-glance.js');
  const unbuilt = (args: string) => shell(`"${process.execPath}" "${executable()}" ${args}`, { input: '{}' });

  test('says what to run, and as the bar does so in one line with exit code 0', () => {
    copyPlugin();
    const line = `agy-glance: not built yet. Run: npm run prepare --prefix "${inHome(PLUGIN)}"\n`;
    expect(unbuilt('init')).toEqual({ status: 1, stdout: '', stderr: line });
    for (const args of ['', 'render', 'title']) expect(unbuilt(args)).toEqual({ status: 0, stdout: line, stderr: '' });
  });

  test('points to a clone when it has no source to build', () => {
    cpSync(dirname(EXECUTABLE), dirname(executable()), { recursive: true });
    expect(unbuilt('init')).toMatchObject({ status: 1, stderr: expect.stringContaining('In a clone') });
  });
});

describe("the plugin keeps to agy's limits", () => {
  test('in its manifest', () => {
    const { name, version, license, suggestedPrompts, ...others } = JSON.parse(readProject('plugin.json'));
    expect(name).toMatch(/^[a-z0-9]+(-[a-z0-9]+)*$/);
    expect(JSON.parse(readProject('package.json'))).toMatchObject({ name, version, license });
    expect(suggestedPrompts.length).toBeLessThanOrEqual(3);
    expect(['displayName', 'description', 'keywords']).toEqual(expect.arrayContaining(Object.keys(others)));
    expect(readdirSync(join(PROJECT, 'skills')).sort()).toEqual([CONFIGURE, SETUP]);
  });

  test.each([SETUP, CONFIGURE])('in %s', (skill) => {
    const [, name, description, body] = /^---\nname: (.+)\ndescription: (.+)\n---\n([\s\S]+)$/.exec(readSkill(skill));
    expect(name).toBe(skill);
    expect(description.length).toBeLessThanOrEqual(1024);
    // YAML would read either as the end of the text.
    expect(description).not.toMatch(/: | #/);
    expect(Buffer.byteLength(body)).toBeLessThanOrEqual(24_000);
  });
});
