// One refresh: record what the payload says, tell the user of any event, gather the facts, and draw once.

import { accountNameIn, type Config, needsOf, wordsOf } from '../config/config';
import { notify } from '../notify/notify';
import { watchForReset } from '../notify/watch';
import type { RawPayload } from '../payload/decode';
import type { Parsed } from '../payload/parse';
import { withoutPersonalFields } from '../payload/personal';
import { ownTracks } from '../quota/newest';
import { windowsOfModel } from '../quota/window';
import { renderBar } from '../render/bar';
import { gather, type Occasion } from '../sources/gather';
import { parseHere } from '../sources/payload';
import { observeQuota } from '../sources/quota';
import { identifySession } from '../sources/sessions/identity';
import { observeSession } from '../sources/sessions/observe';
import { colorDepth, hidesPlan } from '../system/environment';
import { attempt, noteError } from '../system/last-error';
import { homeFolder } from '../system/paths';
import { folderName } from '../text/folder';

function unrecorded(parsed: Parsed, { workDays }: Config): Occasion {
  return { parsed, tracks: ownTracks(parsed.session, parsed.now), habits: { workDays } };
}

/** Any step may fail: the bar shows without it. */
function recordAndNotify(payload: RawPayload, parsed: Parsed, config: Config, parent: number): Occasion {
  const { session, folder, now } = parsed;
  const identity = attempt('reading the session', () => identifySession(parent, folder));
  if (!identity) return unrecorded(parsed, config);

  // If history fails, the payload's own figures are shown, and they count as new again at the next refresh.
  const quota = attempt('keeping quota history', () => observeQuota(session, identity.before?.sent, now));
  const tracks = quota?.tracks ?? ownTracks(session, now);
  const habits = { workDays: config.workDays, workedHours: quota?.workedHours };
  const windows = windowsOfModel(session.model, tracks, now, { habits });
  const buckets = windows.map(({ name }) => name);
  const record = observeSession(identity, parsed, { sent: quota?.sent, tracks, buckets });

  attempt('notifying', () => {
    const project = session.cwd ? folderName(session.cwd, homeFolder()) : 'agy';
    const accountName = accountNameIn(config, session.account);
    notify({ session, record, windows, tracks, now, project, accountName, words: wordsOf(config) }, config.notify);
    watchForReset(session.account, tracks, config.notify, record.host?.pid);
  });

  const commandInput = () => withoutPersonalFields(payload, hidesPlan());
  return { parsed, tracks, habits, live: { record, commandInput } };
}

/** The bar for a payload. `parent` is the process that ran us; without one, nothing is recorded or started. */
export async function refresh(payload: RawPayload, config: Config, parent?: number): Promise<string> {
  const parsed = parseHere(payload);
  const occasion = parent === undefined ? unrecorded(parsed, config) : recordAndNotify(payload, parsed, config, parent);
  const facts = await gather(needsOf(config), occasion);
  const bar = renderBar(parsed.session, config, facts, colorDepth());
  for (const { type, error } of bar.segments) {
    if (error && occasion.live) noteError(`drawing the ${type} segment`, error);
  }
  return bar.text;
}
