// One refresh: record what the payload says, tell the user of any event, gather the facts, and draw once.

import { type Config, needsOf } from '../config/config';
import { awaitsReset } from '../notify/lock-outs';
import { notifyInBackground } from '../notify/notify';
import type { RawPayload } from '../payload/decode';
import type { ParsedPayload } from '../payload/parse';
import { withoutPersonalFields } from '../payload/personal';
import { renderBar } from '../render/bar';
import { isUnderWay } from '../sessions/turn';
import { gather } from '../sources/gather';
import { parseHere } from '../sources/payload';
import { type RefreshContext, recordedContext, unrecordedContext } from '../sources/refresh-context';
import { identifySession } from '../sources/session-identity';
import { startReader } from '../sources/usage/reader-job';
import { isBehind } from '../sources/usage/summary';
import { colorDepth, hidesPlan } from '../system/environment';
import { attempt, noteError } from '../system/last-error';

function recordAndNotify(payload: RawPayload, parsed: ParsedPayload, config: Config, parent: number): RefreshContext {
  const identity = attempt('reading the session', () => identifySession(parent, parsed.folder));
  if (!identity) return unrecordedContext(parsed, config);
  const context = recordedContext(parsed, identity, config, () => withoutPersonalFields(payload, hidesPlan()));
  const { live, standing, summaryAt } = context;
  if (!live) return context;

  const { record } = live;
  attempt('notifying', () => notifyInBackground(record, standing, config));
  attempt('starting the reader', () => {
    const hasWork = isUnderWay(record.turn) || isBehind(summaryAt, record, Date.now());
    if (hasWork || awaitsReset(standing.histories, config.notify)) startReader(record.host?.pid);
  });
  return context;
}

/** The bar for a payload. `parent` is the process that ran us; without one, nothing is recorded or started. */
export async function refresh(payload: RawPayload, config: Config, parent?: number): Promise<string> {
  const parsed = parseHere(payload);
  const context =
    parent === undefined ? unrecordedContext(parsed, config) : recordAndNotify(payload, parsed, config, parent);
  const facts = await gather(needsOf(config), context);
  const bar = renderBar(parsed.session, config, facts, colorDepth());
  for (const { type, error } of bar.segments) {
    if (error && context.live) noteError(`drawing the ${type} segment`, error);
  }
  return bar.text;
}
