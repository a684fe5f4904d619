import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, inject, vi } from 'vitest';
import { stopReader } from '../../src/sources/usage/reader-job';

export const PROJECT = join(__dirname, '../..');
export const EXECUTABLE = join(PROJECT, 'bin/agy-glance.js');
export const SETTINGS = '.gemini/antigravity-cli/settings.json';
export const CONFIG = '.config/agy-glance/config.json';
export const DATA = '.local/share/agy-glance';
export const STATE = '.local/state/agy-glance';

/** A path in this test's own home. */
export const inHome = (...parts: string[]) => join(process.env.HOME ?? '', ...parts);
export const read = (path: string) => readFileSync(inHome(path), 'utf8');
export const readIfThere = (path: string) => (existsSync(inHome(path)) ? read(path) : '');

export function write(path: string, content: string | Buffer | object, mode?: number): string {
  mkdirSync(dirname(inHome(path)), { recursive: true });
  writeFileSync(
    inHome(path),
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    { mode },
  );
  return inHome(path);
}

export function filesIn(path: string): string[] {
  if (!existsSync(inHome(path))) return [];
  const entries = readdirSync(inHome(path), { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) =>
      join(entry.parentPath, entry.name)
        .slice(inHome().length + 1)
        .replaceAll(sep, '/'),
    );
}

export const environment = (more: NodeJS.ProcessEnv = {}) => ({ ...process.env, NO_COLOR: '1', ...more });

interface Options {
  input?: string | Buffer;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  timeout?: number;
}

function execute(program: string, args: string[], { input, env, cwd = inHome(), timeout = 60_000 }: Options) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    input,
    cwd,
    env: environment(env),
    encoding: 'utf8',
    timeout,
  });
  return { status, stdout, stderr };
}

export function cli(args: string[], options: Options = {}) {
  const drawsBar = args.length === 0 || args[0] === 'render';
  return execute(process.execPath, [...(drawsBar ? [EXECUTABLE] : inject('shared').cachedCli), ...args], options);
}

/** Runs a command in the shell that agy uses on this system. */
export function shell(command: string, options: Options = {}) {
  if (process.platform === 'win32') return execute('cmd.exe', ['/c', command], options);
  return execute('/bin/sh', ['-c', command], options);
}

export const json = (...args: string[]) => JSON.parse(cli([...args, '--json']).stdout);

/** The command in this test's settings, or else that of the installation that all tests share. */
export function registered(slot = 'statusLine'): string {
  return JSON.parse(readIfThere(SETTINGS) || '{}')[slot]?.command ?? inject('shared').command;
}

/** A bar without the spaces that keep its blocks in place. */
export const unpadded = (bar: string) => bar.replace(/ +/g, ' ');

/** Refreshes the installed bar as agy does, and gives what it printed, unpadded. This process is the agy. */
export function refresh(payload: object, env?: NodeJS.ProcessEnv): string {
  const result = shell(registered(), { input: JSON.stringify(payload), env });
  if (result.status !== 0 || result.stderr !== '') throw new Error(`The bar failed: ${result.status} ${result.stderr}`);
  return unpadded(result.stdout);
}

/** Gives this test's home what a first `init` would, without the time that `init` takes. */
export function copyInstallation(): void {
  const { home } = inject('shared');
  for (const part of [DATA, SETTINGS]) cpSync(join(home, part), inHome(part), { recursive: true });
  for (const file of ['statusline', 'install.json']) {
    write(`${DATA}/${file}`, read(`${DATA}/${file}`).replaceAll(home, inHome()));
  }
}

/** Runs `init` in this test's own home. */
export function install(...flags: string[]): void {
  const { status, stderr } = cli(['init', '--yes', ...flags]);
  if (status !== 0) throw new Error(stderr);
}

function commandLines(): string[] {
  const all = execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' }).split('\n');
  return all.filter((line) => line.includes(inHome()));
}

const isReader = (line: string) => line.endsWith('reader.json');

/** The command lines of running processes that mention this test's home, but for the reader. Needs POSIX. */
export const processes = (pattern = '') => commandLines().filter((line) => line.includes(pattern) && !isReader(line));

export const readers = () => commandLines().filter(isReader);

/** Ends the reader and waits for the other jobs, so that the state folder stands still. Needs POSIX. */
export async function endBackgroundWork(): Promise<void> {
  await vi.waitFor(
    () => {
      stopReader();
      expect(commandLines()).toEqual([]);
    },
    { timeout: 30_000, interval: 100 },
  );
}
