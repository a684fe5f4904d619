import { SECOND } from '../basics/time';
import { type Config, needsOf } from '../config/config';
import type { Depth } from '../look/color';
import { parsePayload } from '../payload/parse';
import { type Scenario, samplePayload } from '../payload/samples';
import { historiesFromPayload } from '../quota/account';
import { windowsAt } from '../quota/window';
import type { Facts } from '../segments/facts';
import { clean } from '../text/sanitize';
import { type Bar, renderBar } from './bar';

interface SampleOptions {
  scenario: Scenario;
  width: number;
  depth: Depth;
  now: number;
  hidesPlan?: boolean;
}

const STATUS = {
  ahead: 1,
  behind: 0,
  staged: 1,
  modified: 2,
  untracked: 0,
  conflicted: 0,
  lines: { added: 48, removed: 7 },
};

/** The bar for the built-in sample, with made-up facts. */
export function sampleBar(
  config: Config,
  { scenario, width, depth, now: machineTime, hidesPlan = false }: SampleOptions,
): Bar {
  const { session, now } = parsePayload(samplePayload(scenario, machineTime), { machineTime, hidesPlan });
  const commands = needsOf(config).flatMap((needs) => needs.commands ?? []);
  const facts: Required<Omit<Facts, 'guard'>> = {
    now,
    home: '/home/user',
    quota: windowsAt(historiesFromPayload(session, now), now),
    lockOuts: {},
    turn: { number: 4, startedAt: now - 134 * SECOND },
    git: { head: { branch: 'main' }, status: STATUS },
    branchPage: 'https://example.com/shop/tree/main',
    commands: new Map(commands.map(({ run }) => [run, [{ text: `output of ${clean(run)}` }]])),
    usage: {
      turn: {
        shares: { 'gemini-5h': { least: 0.03, likely: 0.03, most: 0.04 } },
        weight: 0.9,
        dollars: 0.9,
        isPartial: false,
      },
      contextLimit: 256_000,
      quarterHours: [[now, 4_200_000, 3.8, 0]],
    },
    otherSessions: { inNeed: [] },
    machine: { name: 'devbox', isRemote: true },
  };
  return renderBar({ ...session, width }, config, facts, depth);
}
