/** @module-tag posix */
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { start } from '../support/host';
import { cli, environment, inHome, PROJECT, registered, shell, write } from '../support/machine';
import { payload } from '../support/payloads';

const TEXT = JSON.stringify(payload({ conversation_title: '測試', terminal_width: 400 }));
const BAR = { status: 0, stdout: expect.stringMatching(/62% left.*測試$/), stderr: '' };

/** agy gives us a pipe, and a wrapper in Node a socket. Neither is ever closed here. */
const OPENERS = {
  pipe() {
    const fifo = inHome(randomUUID());
    execFileSync('mkfifo', [fifo]);
    const pipe = openSync(fifo, constants.O_RDWR);
    const { done } = start('/bin/sh', ['-c', `${registered()} < ${fifo}`]);
    return { send: (bytes: Buffer) => writeSync(pipe, bytes), done: done.finally(() => closeSync(pipe)) };
  },
  socket() {
    const { child, done } = start('/bin/sh', ['-c', registered()]);
    return { send: (bytes: Buffer) => child.stdin.write(bytes), done };
  },
};

// These mostly wait, so they run at once.
describe.concurrent.each(Object.entries(OPENERS))('a %s that stays open', (_, open) => {
  test('with nothing written ends in silence', async () => {
    expect(await open().done).toEqual({ status: 0, stdout: '', stderr: '' });
  });

  test('gives the bar for a whole payload behind a BOM', async () => {
    const { send, done } = open();
    send(Buffer.from(`\ufeff${TEXT}`));
    expect(await done).toEqual(BAR);
  });

  test('with half a payload says so', async () => {
    const { send, done } = open();
    send(Buffer.from(TEXT.slice(0, 200)));
    expect(await done).toEqual({ status: 0, stdout: 'agy-glance: not a payload (bad JSON)', stderr: '' });
  });
});

describe.each(['pipe', 'socket'])('a %s gives the bar for a payload in two pieces', (kind) => {
  /** Sends the second piece only when the bar has read the first. */
  async function drawInPieces(bytes: Buffer, split: number) {
    const fifo = inHome('fifo');
    execFileSync('mkfifo', [fifo]);
    const pipe = openSync(fifo, constants.O_RDWR);
    onTestFinished(() => closeSync(pipe));
    const args = ['--require', join(PROJECT, 'test/support/tell-of-half.cjs'), join(PROJECT, 'dist/start.cjs')];
    const stdin = kind === 'pipe' ? pipe : 'pipe';
    const child = spawn(process.execPath, args, { env: environment(), stdio: [stdin, 'pipe', 'ignore', 'pipe'] });
    const send = (piece: Buffer) => (kind === 'pipe' ? writeSync(pipe, piece) : child.stdin.write(piece));

    send(bytes.subarray(0, split));
    await once(child.stdio[3], 'data');
    send(bytes.subarray(split));
    return text(child.stdout);
  }

  test('split inside a character', async () => {
    const bytes = Buffer.from(TEXT);
    expect(await drawInPieces(bytes, bytes.indexOf('測') + 1)).toEqual(BAR.stdout);
  });

  // Node 26 hands over its whole 64 kB buffer when a read nearly fills it.
  test('of which the first nearly fills a read', async () => {
    const bytes = Buffer.from(`{"more":"${'x'.repeat(70_000)}",${TEXT.slice(1)}`);
    expect(await drawInPieces(bytes, 60_000)).toEqual(BAR.stdout);
  });
});

test.each([
  ['nothing', '', ''],
  ['text', 'hello', 'agy-glance: not a payload (bad JSON)'],
  ['a list', '[{}]', 'agy-glance: not a payload (bad JSON)'],
  ['UTF-16', Buffer.from(TEXT, 'utf16le'), 'agy-glance: payload is not UTF-8'],
  ['17 MB', JSON.stringify(payload({ more: 'x'.repeat(17e6) })), 'agy-glance: payload over 16 MB'],
  ['an empty object', '{}', 'agy'],
])('%s gives one short line at most', (_, input, stdout) => {
  expect(shell(`cat | ${registered()}`, { input })).toEqual({ status: 0, stdout, stderr: '' });
});

test('endless input is refused, and input just under the limit is drawn', () => {
  expect(shell(`yes | ${registered()}`).stdout).toBe('agy-glance: payload over 16 MB');
  expect(shell(registered(), { input: `${TEXT.slice(0, -1)},"more":"${'x'.repeat(15_900_000)}"}` })).toEqual(BAR);
});

test('a payload of 15 MB whose briefs are full of braces gets the bar', () => {
  const subagents = [{ name: 'scout', role: '}'.repeat(15_000_000), status: 'running' }];
  const { stdout } = shell(`cat | ${registered()}`, { input: JSON.stringify(payload({ subagents })) });
  expect(stdout).toMatch(/62% left.*1 subagent/);
});

test('eight subagents with briefs of 270 kB still get the bar', () => {
  const subagents = Array(8).fill({ name: 'scout', role: 'Read {this}. '.repeat(21_000), status: 'running' });
  const { stdout } = shell(`cat | ${registered()}`, { input: JSON.stringify(payload({ subagents })) });
  expect(stdout).toMatch(/62% left.*8 subagents/);
});

test('a file for stdin gives the bar, and a device or a folder nothing', () => {
  write('payload.json', TEXT);
  expect(shell(`${registered()} < payload.json`)).toEqual(BAR);
  for (const path of ['/dev/null', '.']) {
    expect(shell(`${registered()} < ${path}`)).toEqual({ status: 0, stdout: '', stderr: '' });
  }
});

test('a closed stdout or stdin is no failure', async () => {
  const cancelled = start('/bin/sh', ['-c', registered()]);
  cancelled.done.catch(() => {});
  cancelled.child.stdout.destroy();
  cancelled.child.stdin.end(TEXT);
  await expect.poll(() => cancelled.child.exitCode).toBe(0);
  expect(shell(`${registered()} <&-`)).toEqual({ status: 0, stdout: '', stderr: '' });
});

test('the executable draws the bar with `render` or with no command', () => {
  expect([cli(['render'], { input: TEXT }), cli([], { input: TEXT })]).toEqual([BAR, BAR]);
});
