/** @module-tag posix */
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  CONFIG,
  copyInstallation,
  EXECUTABLE,
  filesIn,
  inHome,
  PROJECT,
  read,
  registered,
  SETTINGS,
  shell,
  write,
} from '../support/machine';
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

let release: string;
beforeAll(() => {
  release = mkdtempSync(join(tmpdir(), 'agy-glance-release-'));
  // Other tests are using `dist/`, so it must not be built again.
  const copy = join(release, 'source');
  const isWanted = (path: string) => !/^(node_modules|\.git|\.ci|release|src|test)$/.test(relative(PROJECT, path));
  cpSync(PROJECT, copy, { recursive: true, filter: isWanted });
  const manifest = JSON.parse(readProject('package.json'));
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  execFileSync(join(PROJECT, 'node_modules/.bin/tsx'), ['scripts/release.ts', release], { cwd: copy });
  return () => rmSync(release, { recursive: true, force: true });
});

/** As `agy plugin install` does. */
const copyPlugin = () => cpSync(join(release, 'plugin'), inHome(PLUGIN), { recursive: true });

/** Each of the plugin's files, with the time of its last change. */
const stateOfPlugin = () => filesIn(PLUGIN).map((file) => [file, statSync(inHome(file)).ctimeMs]);

/** A PATH with nothing but Node. */
function pathOfOwnTools(): string {
  mkdirSync(inHome('tools'));
  symlinkSync(process.execPath, inHome('tools/node'));
  return inHome('tools');
}

function run(command: string, PATH: string): string {
  const { status, stdout, stderr } = shell(command, { env: { PATH } });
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
  test('install, change and remove the bar with nothing but Node, and never write to the plugin', () => {
    copyPlugin();
    const before = stateOfPlugin();
    const PATH = pathOfOwnTools();
    const original = { statusLine: { type: 'command', command: 'old' } };
    write(SETTINGS, original);
    const commands = commandsOf(SETUP);
    const removal = commands.pop();

    for (const command of commands) run(command, PATH);
    expect(shell(registered(), { input: JSON.stringify(payload()) }).stdout).toContain('62% left');
    expect(followConfigureSkill(PATH)).toContain(PLUGIN);

    write('shortcut', `${/`(agy-glance\(\).*?)`/.exec(readSkill(SETUP))[1]}\nagy-glance config get style`);
    expect(run('/bin/bash shortcut', PATH)).toBe('pills\n');

    run(removal, PATH);
    expect([JSON.parse(read(SETTINGS)), stateOfPlugin()]).toEqual([original, before]);
  });

  test('change a bar that was installed with npm', () => {
    copyInstallation();
    const PATH = pathOfOwnTools();
    symlinkSync(EXECUTABLE, inHome('tools/agy-glance'));
    expect(followConfigureSkill(PATH)).toBe('agy-glance');
  });

  test.each([SETUP, CONFIGURE])('in %s start neither agy nor the editor', (skill) => {
    for (const command of commandsOf(skill)) {
      expect(command).toMatch(/^(agy-glance|node) /);
      expect(command).not.toMatch(/ (agy|configure|sudo|--global|-g)( |$)/);
    }
  });
});

test('an unbuilt package says what to do, and as the bar does so in one line with exit code 0', () => {
  cpSync(dirname(EXECUTABLE), inHome('source/bin'), { recursive: true });
  const unbuilt = (args: string) => shell(`"${process.execPath}" source/bin/agy-glance.js ${args}`, { input: '{}' });
  const line = expect.stringMatching(/^agy-glance: not built yet.*npm install.*\n$/);
  expect(unbuilt('init')).toEqual({ status: 1, stdout: '', stderr: line });
  for (const args of ['', 'render', 'title']) expect(unbuilt(args)).toEqual({ status: 0, stdout: line, stderr: '' });
});

test('the release has the tarball, and its plugin can be pushed to a branch', { tags: 'git' }, () => {
  const { version } = JSON.parse(readProject('package.json'));
  expect(shell(`tar -tzf '${release}/agy-glance-${version}.tgz'`).stdout).toContain('package/dist/cli.cjs');
  const pushed = shell(
    `git init -q --bare remote && sh '${PROJECT}/scripts/push-plugin.sh' "$PWD/remote" '${release}/plugin' &&
     git clone -q -b plugin remote clone && node clone/agy-glance/bin/agy-glance.js --version`,
  );
  expect(pushed).toMatchObject({ status: 0, stdout: `${version}\n` });
});

describe("the plugin keeps to agy's limits", () => {
  test('in its manifest', () => {
    const manifest = JSON.parse(readFileSync(join(release, 'plugin/plugin.json'), 'utf8'));
    const { name, version, license, suggestedPrompts, description, logo, ...others } = manifest;
    expect(name).toMatch(/^[a-z0-9]+(-[a-z0-9]+)*$/);
    expect(JSON.parse(readProject('package.json'))).toMatchObject({ name, version, license });
    expect(suggestedPrompts.length).toBeLessThanOrEqual(3);
    expect([description.length >= 120, description.length <= 160]).toEqual([true, true]);
    // A PNG has its width and its height at these offsets.
    const picture = readFileSync(join(release, 'plugin', logo));
    expect([picture.readUInt32BE(16), picture.readUInt32BE(20)]).toEqual([256, 256]);
    expect(['displayName', 'keywords']).toEqual(expect.arrayContaining(Object.keys(others)));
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
