// A broken hook is harmless but silent, so these checks are the only way to find one. `guard` prints them too.

import { MINUTE } from '../../basics/time';
import { canStopTurns, OLDEST_AGY_THAT_STOPS } from '../../guard/hook-protocol';
import { guardOnSince, guardPluginFolder, hasOurHooksFile, tryHook } from '../../install/guard-plugin';
import { settingsFileInUse } from '../../install/this-agy';
import { loadConfig } from '../../sources/config-file';
import { readLastRun } from '../../sources/guard/state';
import { lastSeen } from '../../sources/homes';
import { turnsSince } from '../../sources/sessions';
import { homeId } from '../../system/home-state';
import { formatAge } from '../../text/time';
import { hookFailureInLog } from './agy-log';
import type { Finding } from './finding';

/** A shorter turn may have been cancelled before its first call, so it doesn't prove that the hook was skipped. */
const MIN_TURN_DURATION = MINUTE / 6;

function checkCommand(): Finding[] {
  const remedy = 'Run `agy-glance init`, and then `agy-glance guard on`.';
  const detail = guardPluginFolder();
  if (!hasOurHooksFile()) return [{ verdict: 'fail', text: "The guard's hooks.json has been changed", detail, remedy }];
  const failure = tryHook();
  return failure ? [{ verdict: 'fail', text: `The guard's command ${failure}`, detail, remedy }] : [];
}

function checkRuns(onSince: number): Finding {
  const lastRunAt = readLastRun()?.at;
  const since = Math.max(onSince, lastRunAt ?? 0);
  const wasMissed = turnsSince(since).some(
    ({ home, startedAt, endedAt = 0 }) =>
      home === homeId() && startedAt > since && endedAt - startedAt >= MIN_TURN_DURATION,
  );
  const lastRun =
    lastRunAt === undefined ? 'agy has not run it yet' : `agy last ran it ${formatAge(lastRunAt, Date.now())}`;
  const complaint = hookFailureInLog(settingsFileInUse(), since);
  if (wasMissed) {
    const remedy = 'Restart agy. If that does not help, check that agy loads the plugins in that folder.';
    return {
      verdict: 'fail',
      text: `The guard is on, but a turn has passed without it: ${lastRun}`,
      detail: complaint ?? guardPluginFolder(),
      remedy,
    };
  }
  if (complaint) {
    return {
      verdict: 'note',
      text: `The guard is on, and ${lastRun}, but agy's log has a failed hook`,
      detail: complaint,
    };
  }
  const remedy = lastRunAt === undefined ? 'Restart agy, send a prompt, and check again.' : undefined;
  return { verdict: remedy ? 'note' : 'ok', text: `The guard is on, and ${lastRun}`, remedy };
}

function checkVersion(): Finding {
  // The report is public, so only a plain version number is repeated.
  const version = /^\d+\.\d+\.\d+/.exec(lastSeen()?.agyVersion ?? '')?.[0];
  if (!version)
    return {
      verdict: 'note',
      text: `We have not seen agy's version yet. Ending a turn needs ${OLDEST_AGY_THAT_STOPS}`,
    };
  if (canStopTurns(version)) return { verdict: 'ok', text: `agy ${version} is new enough for the guard` };
  const hasCap = Object.values(loadConfig().guard).some((cap) => cap !== undefined);
  return {
    verdict: hasCap ? 'fail' : 'note',
    text: `agy ${version} is too old for the guard to end a turn, so a cap only asks the agent to wrap up`,
    remedy: `Update agy to ${OLDEST_AGY_THAT_STOPS} or later.`,
  };
}

export function checkGuard(): Finding[] {
  const onSince = guardOnSince();
  if (onSince === undefined) return [{ verdict: 'ok', text: 'The guard is off' }];
  return [...checkCommand(), checkRuns(onSince), checkVersion()];
}
