// Sessions that fetch as agy does, against a model of Google's side, through the real history files.

import { mkdtempSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashOf } from '../../src/basics/hash';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/basics/time';
import { defaultConfig } from '../../src/config/config';
import { eventsIn } from '../../src/events/events';
import { answerGate } from '../../src/quota/gate';
import type { BucketHistory } from '../../src/quota/history';
import { judge } from '../../src/quota/judgement';
import { windowsAt } from '../../src/quota/window';
import { loadAccount } from '../../src/sources/quota-history';
import { ENGLISH_WORDS } from '../../src/text/words';
import { cases } from '../support/effort';
import { inHome } from '../support/machine';
import { NOON, parse, payload, withQuota } from '../support/payloads';
import { reportAt } from '../support/rules';
import { openSession } from '../support/session';

const EMAILS = ['dana@example.org', 'lee@example.org'];
const { notify } = defaultConfig();

/** One account on the server. `run` counts its windows and refills. */
interface Server {
  left: number;
  resetsAt: number;
  run: number;
  plan: string;
  /** The least that any fetch of this run gave. */
  lowestFetched: number;
}

interface Figure {
  order: number;
  email: string;
  left: number;
  resetsAt: number;
  run: number;
  /** An untouched bucket's reset moves with each fetch. */
  slidingReset: number;
}

const step = fc.record({
  session: fc.nat(3),
  action: fc.constantFrom(...Array(6).fill('turn'), ...Array(4).fill('redraw'), 'refill', 'plan', 'switch'),
  minutes: fc.oneof({ weight: 6, arbitrary: fc.integer({ min: 1, max: 20 }) }, fc.integer({ min: 60, max: 400 })),
  points: fc.nat(40),
  noise: fc.nat(9),
  driftSeconds: fc.nat(120),
  cancelled: fc.constantFrom('no', 'no', 'no', 'at once', 'half way'),
  clockError: fc.constantFrom(...Array(20).fill(0), 60 * DAY, -60 * DAY, 2 * HOUR, -2 * HOUR),
});
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

function play(count: number, steps: Step[]): void {
  process.env.XDG_STATE_HOME = mkdtempSync(inHome('state-'));
  const servers = new Map<string, Server>();
  const sessions = Array.from({ length: count }, () => ({ refresh: openSession(), email: EMAILS[0], own: undefined }));
  const fetches: Figure[] = [];
  const notices = new Map<string, string>();
  let now = NOON;
  let hasClockErred = false;

  const serverOf = (email: string): Server => {
    const server = servers.get(email) ?? { left: 1, resetsAt: 0, run: 0, plan: 'Pro', lowestFetched: 1 };
    if (server.resetsAt <= now)
      Object.assign(server, { left: 1, resetsAt: now + 5 * HOUR, run: server.run + 1, lowestFetched: 1 });
    servers.set(email, server);
    return server;
  };

  const fetchFor = (email: string, { noise, driftSeconds }: Step): Figure => {
    const server = serverOf(email);
    const left = server.left === 0 ? 0 : Math.min(0.999, server.left + noise / 1000);
    server.lowestFetched = Math.min(server.lowestFetched, left);
    const resetsAt = server.resetsAt + driftSeconds * SECOND;
    fetches.push({ order: fetches.length, email, left, resetsAt, run: server.run, slidingReset: now + 5 * HOUR });
    return fetches.at(-1);
  };

  const figureIn = (histories: BucketHistory[]) =>
    fetches.find(({ slidingReset }) => slidingReset === histories.find(({ name }) => name === '3p-5h')?.resetsAt);

  /** Each notice is due once in a run of a window. Its identity is what keeps it from being sent twice. */
  const noteEvents = (histories: BucketHistory[], figure: Figure, clock: number) => {
    const { session } = parse(payload({ email: figure.email }));
    const verdict = judge(windowsAt(histories, clock), session.model?.id, clock);
    const record = { id: '', state: 'idle', since: 0, seenAt: 0 } as const;
    const events = eventsIn(
      { record, verdict, budgets: [], histories, now: clock, project: 'shop', words: ENGLISH_WORDS },
      notify,
    );
    for (const { kind, identity } of events) {
      const context = `${figure.email} ${figure.run} ${kind} ${kind === 'quota' ? identity.split(' ').at(-1) : ''}`;
      const sentFor = [...notices].find(([, other]) => other === kind + identity)?.[0];
      expect(sentFor ?? context, 'a new window is told of anew').toBe(context);
      expect(notices.get(context) ?? kind + identity, 'one notice in a window').toBe(kind + identity);
      notices.set(context, kind + identity);
    }
    if (verdict.own[0].status === 'spent') expect(notices.has(`${figure.email} ${figure.run} quota 0`)).toBe(true);
  };

  for (const each of steps) {
    now += each.minutes * MINUTE;
    const session = sessions[each.session % count];
    const clock = now + each.clockError;
    hasClockErred ||= each.clockError !== 0;
    const draw = (isKilled = false) => {
      const { left, resetsAt, slidingReset } = session.own;
      const fields = { email: session.email, plan_tier: serverOf(session.email).plan };
      const readings = { 'gemini-5h': [left, resetsAt], '3p-5h': [1, slidingReset] };
      return session.refresh(withQuota(readings as never, fields, clock), clock, isKilled);
    };

    if (each.action === 'switch' && session.own) {
      session.email = EMAILS.find((email) => email !== session.email);
      expect(figureIn(draw())?.email ?? session.email, 'nothing of the old account').toBe(session.email);
    }
    const server = serverOf(session.email);
    if (each.action === 'turn') server.left = Math.max(0, server.left - each.points / 100);
    if (each.action === 'plan') server.plan = server.plan === 'Pro' ? 'Ultra' : 'Pro';
    if (each.action === 'refill' && server.lowestFetched < 0.9) {
      Object.assign(server, { left: 0.98, run: server.run + 1, lowestFetched: 1 });
    }
    if (each.action !== 'redraw' || !session.own) session.own = fetchFor(session.email, each);

    // agy always sends the newest data last, so a cancelled run is followed by another.
    if (each.cancelled === 'half way') draw(true);
    const histories = draw();
    const shown = figureIn(histories);
    const newest = fetches.findLast(({ email }) => email === session.email);
    expect(histories.find(({ name }) => name === 'gemini-5h')).toMatchObject({
      remaining: shown.left,
      resetsAt: shown.resetsAt,
    });
    expect(shown.email).toBe(session.email);
    expect(shown.order, 'never older than its own').toBeGreaterThanOrEqual(session.own.order);
    if (count === 1) expect(shown, 'a lone session shows what it sent').toBe(session.own);
    if (!hasClockErred) expect(shown, 'the newest fetch wins').toBe(newest);
    if (!hasClockErred) noteEvents(histories, shown, clock);

    const { windows } = reportAt(loadAccount(hashOf(session.email), now), now);
    const { answer } = answerGate(windows, { model: 'flash', min: 30, maxAge: 100 * DAY }, now);
    const isEnough = Math.round(newest.left * 1000) >= 300 || newest.resetsAt <= now;
    const allowed = [isEnough ? 'enough' : 'not enough', ...(hasClockErred ? ['no fresh reading'] : [])];
    expect(allowed, 'the gate agrees with the newest fetch').toContain(answer);
  }
}

test('one to four sessions never contradict agy', () => {
  const steps = fc.array(step, { minLength: 10, maxLength: 50 });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 4 }), steps, fc.boolean(), (count, played, isClockRight) => {
      play(count, isClockRight ? played.map((each) => ({ ...each, clockError: 0 })) : played);
    }),
    { numRuns: cases(200) },
  );
});
