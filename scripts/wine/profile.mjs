// A Windows user's profile folder, with ways to run the CLI and the bar in it and to log the results.
import childProcess from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';

export const SETTINGS = '.gemini/antigravity-cli/settings.json';
export const GUARD = '.gemini/config/plugins/agy-glance-guard';
const SHELL = process.env.ComSpec ?? 'cmd';
const payload = JSON.parse(fs.readFileSync(`${import.meta.dirname}/working.json`, 'utf8'));

/** @typedef {{ status: number | null, stdout: string, stderr: string }} Outcome */
/** @typedef {{ slot?: string, fields?: object, env?: NodeJS.ProcessEnv }} Refresh */

/** @param {string} line */
export const log = (line) => fs.appendFileSync('C:/result.txt', `${line}\n`);

/** @type {(name: string, isRight: boolean, result: unknown) => boolean} */
export function check(name, isRight, result) {
  log(isRight ? `ok   ${name}` : `FAIL ${name}: ${JSON.stringify(result)}`);
  if (!isRight) process.exitCode = 1;
  return isRight;
}

/** @param {() => boolean} isDone */
export function waitUntil(isDone) {
  for (let tries = 0; tries < 40; tries++) {
    if (isDone()) return true;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
  }
  return false;
}

export class Profile {
  /** @param {string} home */
  constructor(home) {
    this.home = home;
    this.cwd = `${home}\\shop`;
    // Wine spells the variable `PATH`, but Windows spells it `Path`.
    const { PATH: Path, ...others } = process.env;
    this.env = { ...others, Path, USERPROFILE: home, NO_COLOR: '1' };
  }

  /** @param {string} path */
  read(path) {
    const file = `${this.home}/${path}`;
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  }

  /**
   * @param {string} path
   * @param {string | object} content
   */
  write(path, content) {
    const file = `${this.home}/${path}`;
    fs.mkdirSync(`${file}/..`, { recursive: true });
    fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
    return file;
  }

  /** @returns {string} */
  registered(slot = 'statusLine') {
    return JSON.parse(this.read(SETTINGS))[slot].command;
  }

  /**
   * @param {string} program
   * @param {string[]} args
   * @param {{ input?: string, env?: NodeJS.ProcessEnv }} options
   * @returns {Outcome}
   */
  run(program, args, { input, env }) {
    const { status, stdout, stderr } = childProcess.spawnSync(program, args, {
      input,
      env: { ...this.env, ...env },
      cwd: this.cwd,
      encoding: 'utf8',
      timeout: 60_000,
    });
    return { status, stdout, stderr };
  }

  /**
   * @param {string[]} args
   * @param {RegExp} pattern
   * @param {{ status?: number, input?: string }} options
   */
  expectCli(args, pattern, { status = 0, input } = {}) {
    const result = this.run(process.execPath, ['C:/package/bin/agy-glance.js', ...args], { input });
    return check(args.join(' '), result.status === status && pattern.test(result.stdout), result);
  }

  /**
   * Runs the registered command as agy would, with an option that would stop Node if the launcher passed it on.
   * @param {Refresh} refresh
   */
  refresh({ slot, fields, env } = {}) {
    const input = JSON.stringify({ ...payload, cwd: this.cwd, ...fields });
    return this.run(SHELL, ['/c', this.registered(slot)], { input, env: { NODE_OPTIONS: '--no-such-flag', ...env } });
  }

  /**
   * @param {string} name
   * @param {RegExp} pattern
   * @param {Refresh} [refresh]
   */
  expectBar(name, pattern, refresh) {
    const result = this.refresh(refresh);
    check(name, result.status === 0 && result.stderr === '' && pattern.test(result.stdout.replace(/ +/g, ' ')), result);
  }

  /**
   * Runs the registered command and never closes its stdin, as agy sometimes does.
   * @param {string} name
   * @param {string} input
   * @param {RegExp} pattern
   */
  async expectWithOpenStdin(name, input, pattern) {
    const child = childProcess.spawn(SHELL, ['/c', this.registered()], { env: this.env, timeout: 60_000 });
    child.stdin.write(input);
    const [[status], stdout] = await Promise.all([once(child, 'exit'), text(child.stdout)]);
    check(name, status === 0 && pattern.test(stdout), { status, stdout });
  }

  /**
   * Runs the guard's hook as agy would, and gives what it printed.
   * @param {object} fields
   */
  hook(fields) {
    const hooks = JSON.parse(this.read(`${GUARD}/hooks.json`));
    const { command } = hooks['agy-glance-guard'].PreInvocation[0];
    const transcriptPath = `${this.home}\\.gemini\\antigravity-cli\\brain\\1\\transcript_full.jsonl`;
    const input = JSON.stringify({ modelName: 'gemini-3.1-pro-high', lastUserInput: 'Go', transcriptPath, ...fields });
    const { status, stdout } = this.run(SHELL, ['/c', command], { input });
    return status === 0 ? stdout.trim() : `exit ${status}`;
  }

  /**
   * The config's `notify.run` adds each event to the file `told`.
   * @param {string} event
   */
  expectNotice(event) {
    const hasCome = waitUntil(() => this.read('told').includes(event));
    check(`the notification "${event}"`, hasCome, this.read('told'));
  }
}
