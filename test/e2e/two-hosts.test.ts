/** @module-tag linux */
// One home on two hosts, as with NFS or a container. Each host here is a process namespace of its own.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/basics/time';
import { shellQuote } from '../../src/install/launcher';
import { startAgy } from '../support/host';
import { cli, json, registered } from '../support/machine';
import { hearNotices } from '../support/notices';
import { withQuota } from '../support/payloads';

const OTHER_HOST = ['unshare', '--user', '--map-current-user', '--pid', '--fork', '--kill-child', '--mount-proc'];
const canUnshare = spawnSync(OTHER_HOST[0], [...OTHER_HOST.slice(1), 'true']).status === 0;

test.runIf(canUnshare)("an idle host's old figure never wins, and a turn and a notice count once", async () => {
  const notices = hearNotices({ on: ['quota'], quotaPercent: [10] });
  const start = Date.now() - 10 * MINUTE;
  const sent = (left: number, agent_state: string, at = Date.now()) =>
    withQuota({ 'gemini-5h': [left, start + 3 * HOUR] }, { agent_state }, at);
  const busy = startAgy();
  // The shell stays, so that agy is not process 1 there.
  const idle = startAgy(registered(), 'agy', {}, [
    ...OTHER_HOST,
    'sh',
    '-c',
    `${shellQuote(process.execPath)} "$@"; :`,
    'sh',
  ]);

  await idle.show(sent(0.9, 'idle', start));
  for (let count = 0; count < 3; count++) {
    await busy.show(sent(0.08, 'working'));
    expect(await idle.show(sent(0.9, 'idle'))).toContain('8% left');
  }
  await busy.show(sent(0.08, 'idle'));
  expect(cli(['quota', '--model', 'flash', '--min', '20']).status).toBe(1);
  expect([json('status').sessions.length, json('usage', '--turns').turns.length]).toEqual([2, 1]);
  expect(await notices()).toHaveLength(1);
});
