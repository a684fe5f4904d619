// Runs in the worker: sleeps through an account's lock-outs, and tells of each one's end.

import { utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { accountNameIn, type Config, wordsOf } from '../config/config';
import { deliver } from '../notify/deliver';
import { resetEvent } from '../notify/events';
import { claimFileOf } from '../notify/notify';
import { HEARTBEAT, type WatchJob, wantsResets } from '../notify/watch';
import { type Account, fetchedAt } from '../quota/account';
import { isBack, type LockOuts, lockOutsIn, ongoing } from '../quota/lock-outs';
import { loadConfig, localized } from '../sources/config-file';
import { loadAccount } from '../sources/history';
import { modifiedAt, remove } from '../system/files';
import { claim, jobStore } from '../system/jobs';
import { identifyProcess } from '../system/processes';
import { terminalOf } from '../system/terminals';
import { SECOND } from '../text/time';

/** Timers stand still while a laptop sleeps, so we nap briefly and then look at the clock. */
const NAP = SECOND;

function isOurs(claimFile: string): boolean {
  return (jobStore.read(claimFile) as WatchJob | undefined)?.owner?.pid === process.pid;
}

function beat(claimFile: string): void {
  const now = new Date();
  if (Math.abs(now.getTime() - (modifiedAt(claimFile) ?? 0)) > HEARTBEAT) utimesSync(claimFile, now, now);
}

async function announce(account: Account, family: string, until: number, config: Config, terminal?: string) {
  const name = accountNameIn(config, account.id);
  const event = resetEvent(
    { account: account.id, family, until, readAt: fetchedAt(account) },
    name,
    wordsOf(localized(config)),
  );
  if (!claim(claimFileOf(event), '')) return;
  const notice = { kind: event.kind, text: event.text, project: 'agy', session: '', account: name ?? account.id };
  await deliver(notice, config.notify, terminal);
}

/** Ends when no lock-out is left, when notifications are turned off, or when its claim is gone, as after `uninstall`. */
export async function sleepThroughLockOuts(job: WatchJob, claimFile: string): Promise<void> {
  const owned: WatchJob = { ...job, owner: identifyProcess(process.pid) };
  jobStore.write(claimFile, owned);
  // Asked now, because agy may be closed by the time that it is needed.
  const terminal = terminalOf(job.hostPid);
  let awaited: LockOuts = job.lockOuts;

  while (isOurs(claimFile)) {
    const config = loadConfig();
    // A config that is being typed into has not turned notifications off.
    if (!wantsResets(config.notify) && config.problems.length === 0) break;
    const now = Date.now();
    const account = loadAccount(job.account, now);
    const { tracks } = account;
    for (const [family, until] of Object.entries(awaited)) {
      if (isBack(family, tracks, now)) await announce(account, family, until, config, terminal);
    }
    awaited = ongoing(lockOutsIn(tracks), now);
    if (Object.keys(awaited).length === 0) break;
    beat(claimFile);
    await sleep(NAP);
  }
  if (isOurs(claimFile)) remove(claimFile);
}
