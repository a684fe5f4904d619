// One refresh: record what the payload says, tell the user of any event, gather the facts, and draw once.

import { accountNameIn, type Config, needsOf, quotaOptionsOf, wordsOf } from '../config/config';
import type { Situation } from '../events/situation';
import { hasRoute, notify } from '../notify/notify';
import { watchForReset } from '../notify/watch';
import type { RawPayload } from '../payload/decode';
import type { Parsed } from '../payload/parse';
import { withoutPersonalFields } from '../payload/personal';
import { judge } from '../quota/judgement';
import { ownTracks } from '../quota/newest';
import type { Track } from '../quota/track';
import { bucketsSpentBy } from '../quota/track';
import { renderBar } from '../render/bar';
import type { SessionRecord } from '../sessions/record';
import { gather } from '../sources/gather';
import { type Occasion, occasionOf } from '../sources/occasion';
import { parseHere } from '../sources/payload';
import { observeQuota } from '../sources/quota';
import { identifySession } from '../sources/sessions/identity';
import { observeSession } from '../sources/sessions/observe';
import { ledgerFacts } from '../sources/usage/facts';
import { colorDepth, hidesPlan } from '../system/environment';
import { attempt, noteError } from '../system/last-error';
import { homeFolder } from '../system/paths';
import { folderName } from '../text/folder';

function unrecorded(parsed: Parsed, { workDays }: Config): Occasion {
  return occasionOf(parsed, ownTracks(parsed.session, parsed.now), { workDays });
}

function tellOfEvents(occasion: Occasion, record: SessionRecord, tracks: Track[], config: Config): void {
  const { session, now } = occasion.parsed;
  const situation: Situation = {
    session,
    record,
    windows: judge(occasion.quota, session.model?.id, now).own,
    tracks,
    now,
    contextLimit: () => ledgerFacts(occasion, ['as the context changes']).contextLimit,
    project: session.cwd ? folderName(session.cwd, homeFolder()) : 'agy',
    accountName: accountNameIn(config, session.account),
    words: wordsOf(config),
    clock: quotaOptionsOf(config).time,
  };
  notify(situation, config.notify);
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
  const buckets = bucketsSpentBy(session.model, tracks);
  const record = observeSession(identity, parsed, { sent: quota?.sent, tracks, buckets });
  const commandInput = () => withoutPersonalFields(payload, hidesPlan());
  const occasion = occasionOf(parsed, tracks, habits, { record, commandInput });

  attempt('notifying', () => {
    if (hasRoute(config.notify)) tellOfEvents(occasion, record, tracks, config);
    watchForReset(session.account, tracks, config.notify, record.host?.pid);
  });
  return occasion;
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
