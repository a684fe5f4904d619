// Google's engine, a stand-in for the Gemini API and a stand-in for agy's front end, around the installed package.

import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { sum } from '../../src/basics/numbers';
import { formatTokens } from '../../src/text/numbers';
import { start, startAgy } from '../support/host';
import { CONFIG, inHome, write } from '../support/machine';
import { model } from '../support/payloads';
import { FOLDER } from '../support/usage';
import { type Charge, type Reply, startGeminiApi } from './gemini-api';

const { ENGINE_PYTHON = '', INSTALLED_GLANCE = '' } = process.env;

export const NEON = 'gemini-4-neon';
const CALL_TO_BAR_MS = 5000;

export const startInstalled = (...args: string[]) => start(INSTALLED_GLANCE, args);

/** Runs the installed command, without blocking the stand-in API in this process. */
export async function glance(...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await startInstalled(...args).done;
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

export const usageBy = async (by: string) => JSON.parse(await glance('usage', '--by', by, '--json'));

/** What a report should say of these charges. */
export function sumsOf(charges: Charge[]) {
  const input = sum(charges.map((charge) => charge.input));
  const cacheRead = sum(charges.map((charge) => charge.cacheRead));
  const output = sum(charges.map(({ thinking, answer }) => thinking + answer));
  return { calls: charges.length, input, cacheRead, cacheWrite: 0, output, total: input + cacheRead + output };
}

async function startEngine(settings: object) {
  // Nobody knows of a switch for the engine's telemetry.
  expect(Object.keys(networkInterfaces())).toEqual(['lo']);
  const driver = spawn(ENGINE_PYTHON, [join(__dirname, 'driver.py'), JSON.stringify(settings)], {
    env: { HOME: inHome(), PATH: process.env.PATH },
  });
  onTestFinished(() => void driver.kill('SIGKILL'));
  let log = '';
  driver.stderr.on('data', (text) => {
    log += text;
  });
  const lines = createInterface(driver.stdout)[Symbol.asyncIterator]();
  expect((await lines.next()).value, log).toBe('ready');
  return {
    log: () => log,
    send: (line: string) => driver.stdin.write(`${line}\n`),
    outcome: async (): Promise<string> => (await lines.next()).value,
    kill: () => execFileSync('pkill', ['-KILL', '-P', String(driver.pid)]),
    async close(): Promise<void> {
      driver.stdin.end();
      await once(driver, 'exit');
    },
  };
}

export async function startRig(compactAt: number | null = null, linesOfNotes = 1) {
  const api = await startGeminiApi();
  const conversation = randomUUID();
  const notes = write('shop/notes.txt', 'A line that takes up some of the context.\n'.repeat(linesOfNotes));
  mkdirSync(inHome(FOLDER), { recursive: true });
  write(CONFIG, { rows: [['usage', 'context']] });
  await glance('init', '--yes');
  const frontEnd = startAgy();

  let modelName = NEON;
  const settings = {
    url: api.url,
    conversation,
    dataFolder: inHome(FOLDER, '..'),
    workspace: inHome('shop'),
    compactAt,
  };
  let engine = await startEngine({ ...settings, model: modelName });

  function bar(state = 'working'): Promise<string> {
    const last = api.charges.at(-1);
    const context_window = last && {
      total_input_tokens: last.input + last.cacheRead,
      total_output_tokens: sumsOf(api.charges).output,
      context_window_size: 1_000_000,
      current_usage: { input_tokens: last.input, cache_read_input_tokens: last.cacheRead },
    };
    const place = { conversation_id: conversation, cwd: inHome('shop'), terminal_width: 120 };
    return frontEnd.show({ ...place, model: model(modelName), agent_state: state, context_window });
  }

  /** Waits for the bar to show every token so far. Only the background reader can bring that about. */
  async function expectOnBar(state?: string): Promise<void> {
    const today = `${formatTokens(sumsOf(api.charges).total)} today`;
    await expect.poll(() => bar(state), { timeout: CALL_TO_BAR_MS }).toMatch(new RegExp(`(^| )${today}`));
  }

  return {
    api,
    bar,
    expectOnBar,
    file: inHome(FOLDER, `${conversation}.db`),
    engine: () => engine,
    toolCall: {
      tool: { name: 'view_file', args: { AbsolutePath: notes, toolSummary: 'Notes', toolAction: 'Reading' } },
    },
    /** Runs a turn with these answers from the model, and gives its outcome. */
    async turn(...replies: Reply[]): Promise<string> {
      api.replies = replies;
      await bar();
      engine.send('Please go on.');
      return engine.outcome();
    },
    async resume(nextModel = modelName): Promise<void> {
      await engine.close();
      modelName = nextModel;
      engine = await startEngine({ ...settings, model: modelName });
    },
    /** The bar, and then the report, must have each of the agent's calls exactly once. */
    async expectAllCounted(): Promise<void> {
      await expectOnBar('idle');
      const { total, unpriced, skipped } = await usageBy('day');
      expect({ total, unpriced, skipped }).toMatchObject({
        total: sumsOf(api.charges),
        unpriced: [],
        skipped: undefined,
      });
    },
  };
}
