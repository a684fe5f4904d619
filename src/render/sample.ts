import type { Config } from '../config/config';
import type { Depth } from '../look/color';
import { parsePayload } from '../payload/parse';
import { type Mood, samplePayload } from '../payload/samples';
import type { Facts } from '../segments/segment';
import { passiveFacts } from '../sources/gather';
import { clean } from '../text/clean';
import { SECOND } from '../text/time';
import { type Bar, renderBar } from './bar';

const STATUS = {
  ahead: 1,
  behind: 0,
  staged: 1,
  modified: 2,
  untracked: 0,
  conflicted: 0,
  lines: { added: 48, removed: 7 },
};

/** The bar for the built-in sample, in a made-up repository. It runs and writes nothing. */
export function sampleBar(mood: Mood, config: Config, width: number, depth: Depth, now = Date.now()): Bar {
  const parsed = parsePayload(samplePayload(mood, now));
  const passive = passiveFacts(parsed);
  const facts: Facts = {
    ...passive,
    home: '/home/user',
    turn: { number: 4, startedAt: passive.now - 134 * SECOND },
    turnCost: () => ({ shares: { 'gemini-5h': 0.03 }, isShared: false }),
    git: (detail) => ({ head: { branch: 'main' }, status: detail ? STATUS : undefined }),
    command: ({ run }) => `output of ${clean(run)}`,
    machine: () => ({ name: 'devbox', remote: true }),
  };
  return renderBar({ ...parsed.session, width }, config, facts, depth);
}
