// Plays agy for one user's fortnight, against the product's own refresh and reader, and notes each bar beside the truth.

import { hashOf, longHashOf } from '../../src/basics/hash';
import { sum } from '../../src/basics/numbers';
import { HOUR, MINUTE, SECOND } from '../../src/basics/time';
import { plainText } from '../../src/look/pieces';
import { type Batch, inputOf, MARK } from '../../src/usage/call';
import { type Verdict, verdictOn } from '../../src/usage/verdict';
import type { Product } from '../in-process';
import { plainBatch, plainCall, projectAt, USUAL_MARKS } from '../plain-calls';
import { bucketsOf, type Figures, Google, quotaField, type TrueWindow } from './google';
import { GuardedTurn, type GuardedTurnLog } from './guard';
import {
  FIRST_DAY,
  FLASH,
  HYDROGEN,
  happens,
  NEON,
  pick,
  type Random,
  SONNET,
  seeded,
  spread,
  type User,
  XENON,
} from './users';
import { type Context, limitOf, newContext, type PlannedCall, planCalls, planTurn } from './work';

const EMAIL = 'user@example.com';
const MODELS = [FLASH, HYDROGEN, NEON, SONNET, XENON];
/** The reader finds a call at its next scan, which is up to this much later. */
const READER_LAG = 2 * SECOND;
/** A turn's calls drain this much more or less than the server's tariff. */
const DRAIN_ERROR = 0.1;
const CHANCES = { redraw: 0.8, fetchInTurn: 0.02, newConversation: 0.08, newModel: 0.03, followsAdvice: 0.7 };

/** One run of the bar. */
export interface Frame {
  at: number;
  isWorking: boolean;
  /** The model has had a few fetches that showed some of the window go. */
  isLearnt: boolean;
  verdict: Verdict;
  message?: string;
  isCacheCold?: boolean;
  /** For each of the model's buckets: its true window, and what is left with and without another machine's part. */
  truth: Record<string, { window?: TrueWindow; left: number; leftHere: number; byAgy: number }>;
}

/** What the simulation saw, for the scores. */
export interface Log {
  frames: Frame[];
  /** Each window's first refusal of a call in one of the user's turns, with that session's frames. */
  lockOuts: { at: number; frames: Frame[] }[];
  /** The turns that advice promised, and those that it would really have bought. */
  switches: { promised: number; bought: number }[];
  prompts: { wasSaidCold: boolean; hasMissed: boolean }[];
  compactions: { wasWarned: boolean }[];
  guardedTurns: (GuardedTurnLog & { isLearnt: boolean })[];
}

interface Chat {
  id: string;
  project: string;
  parent?: string;
  model: string;
  context: Context;
  lastCall?: PlannedCall;
  outputTokens: number;
}

interface Session {
  project: string;
  chat: Chat;
  figures: Figures;
  frames: Frame[];
  runningSubagents: number;
  isNearLimit?: boolean;
  guardedTurn?: GuardedTurn;
}

/** Something that goes on for a while. It yields each moment at which it wants to act next. */
type Activity = Generator<number, void, void>;

export interface Setup {
  /** Called after each step of the reader. */
  afterReading?(): void;
  hasGuard?: boolean;
}

export class Agy {
  readonly log: Log = { frames: [], lockOuts: [], switches: [], prompts: [], compactions: [], guardedTurns: [] };
  readonly google: Google;
  private readonly activities: { at: number; activity: Activity }[] = [];
  private readonly random: Random;
  /** For questions of what would have happened, so that asking them changes nothing. */
  private readonly imagination: Random;
  private unread: Batch[] = [];
  private readAt = 0;
  private newest = { at: 0, figures: {} as Figures };
  private readonly refused = new Set<TrueWindow>();
  /** By model: the share of its 5-hour window that this machine has spent, and how often a fetch has shown it. */
  private readonly experience = new Map<string, { share: number; fetches: number; isFetched: boolean }>();
  /** The windows of which each conversation has had the guard's note. */
  private readonly noted = new Set<string>();
  private now = FIRST_DAY;
  private chatCount = 0;

  constructor(
    private readonly user: User,
    seed: number,
    private readonly product: Product,
    private readonly setup: Setup = {},
  ) {
    this.google = new Google(user, seeded(seed + 1_000_000));
    this.random = seeded(seed + 2_000_000);
    this.imagination = seeded(seed + 3_000_000);
  }

  run(until = Infinity): Log {
    this.start(this.session('shop', 1));
    this.start(this.session('blog', 0.3));
    this.start(this.backgroundRuns('scripts'));
    if (this.user.hasOtherMachine) this.start(this.backgroundRuns(undefined));
    for (;;) {
      const next = this.activities.sort((a, b) => a.at - b.at).shift();
      if (!next || next.at > until) return this.log;
      this.now = next.at;
      const { value: at, done } = next.activity.next();
      if (!done)
        this.activities.push({ at: Math.max(this.now, Math.ceil(at / SECOND) * SECOND), activity: next.activity });
    }
  }

  private start(activity: Activity): void {
    this.activities.push({ at: this.now, activity });
  }

  private chooseModel(): string {
    return this.now >= this.user.triesXenonFrom && happens(this.random, 0.25)
      ? XENON
      : pick(this.random, this.user.models);
  }

  private newChat(project: string, model: string, parent?: string): Chat {
    this.chatCount += 1;
    return { id: `chat ${this.chatCount}`, project, parent, model, context: newContext(this.random), outputTokens: 0 };
  }

  /** The reader's last scan before now. It has none of the calls that ended after it. */
  private catchUp(): void {
    const scannedAt = this.now - READER_LAG;
    if (scannedAt <= this.readAt) return;
    const isWritten = ({ calls }: Batch) => (calls[0]?.at ?? 0) <= scannedAt;
    this.product.read(scannedAt, this.unread.filter(isWritten));
    this.unread = this.unread.filter((batch) => !isWritten(batch));
    this.readAt = scannedAt;
    this.setup.afterReading?.();
  }

  private fetch(session: Session): void {
    session.figures = this.google.figures(this.now);
    this.newest = { at: this.now, figures: session.figures };
    for (const each of this.experience.values()) {
      each.fetches += each.isFetched ? 0 : 1;
      each.isFetched = true;
    }
  }

  private payloadOf({ project, chat, figures, runningSubagents }: Session, isWorking: boolean) {
    const { lastCall, context, model } = chat;
    return {
      email: EMAIL,
      cwd: `/code/${project}`,
      conversation_id: chat.id,
      plan_tier: this.user.plan,
      agent_state: isWorking ? 'working' : 'idle',
      model: { id: model, display_name: model },
      context_window: {
        total_input_tokens: Math.round(context.billed * 0.9),
        total_output_tokens: chat.outputTokens,
        current_usage: lastCall && { input_tokens: lastCall.input, cache_read_input_tokens: lastCall.cacheRead },
      },
      subagents: Array.from({ length: runningSubagents }, () => ({ name: 'helper', status: 'running' })),
      quota: quotaField(figures, this.now),
      terminal_width: 100,
    };
  }

  private truthFor(model: string): Frame['truth'] {
    const { google, now, newest } = this;
    const entries = bucketsOf(model).map((bucket) => {
      const left = google.left(bucket, now);
      const leftHere = left + google.spentElsewhereSince(bucket, newest.at, now);
      const { remaining = 1, resetsAt = 0 } = newest.figures[bucket] ?? {};
      return [bucket, { window: google.running(bucket, now), left, leftHere, byAgy: resetsAt > now ? remaining : 1 }];
    });
    return Object.fromEntries(entries);
  }

  private draw(session: Session, isWorking: boolean): Frame {
    this.catchUp();
    const { model } = session.chat;
    const context = this.product.refresh(this.now, session.project, this.payloadOf(session, isWorking));
    const { segments } = this.product.draw(context);
    const blocksOf = (type: string) => segments.find((segment) => segment.type === type)?.blocks ?? [];
    const message = blocksOf('message')[0]?.variants.at(-1)?.text;
    const { share = 0, fetches = 0 } = this.experience.get(model) ?? {};
    const frame: Frame = {
      at: this.now,
      isWorking,
      isLearnt: fetches >= 3 && share >= 0.1,
      verdict: verdictOn(model, { ...context.standing, isWorking }),
      message: message && plainText(message),
      isCacheCold: context.standing.usage?.nextPrompt?.isCold,
      truth: this.truthFor(model),
    };
    session.isNearLimit = blocksOf('context')[0]?.colorRole !== 'info';
    session.frames.push(frame);
    this.log.frames.push(frame);
    return frame;
  }

  private record(chat: Chat, planned: PlannedCall): void {
    const { seconds, after, followsCompaction, changesModel, ...fields } = planned;
    const marks =
      USUAL_MARKS | (changesModel ? MARK.changesModel : 0) | (followsCompaction ? MARK.followsCompaction : 0);
    const number = MODELS.indexOf(chat.model);
    const conversation = {
      account: hashOf(EMAIL),
      project: projectAt(`/code/${chat.project}`),
      parent: chat.parent === undefined ? undefined : longHashOf(chat.parent),
      models: { [number]: { label: chat.model, limit: limitOf(chat.model) } },
      startedAt: FIRST_DAY,
    };
    this.unread.push(plainBatch(chat.id, [plainCall(this.now, { ...fields, model: number, marks })], conversation));
  }

  /** A call ends now. `chat.project` is empty on the other machine. */
  private call(chat: Chat, planned: PlannedCall, drain: number): void {
    const { google, now } = this;
    google.charge(chat.model, drain, now, chat.project === '');
    Object.assign(chat, {
      context: planned.after,
      lastCall: planned,
      outputTokens: chat.outputTokens + planned.output,
    });
    if (chat.project === '') return;
    this.record(chat, planned);
    const { share = 0, fetches = 0 } = this.experience.get(chat.model) ?? {};
    const worth = google.worth[bucketsOf(chat.model)[0] ?? ''] ?? 1;
    this.experience.set(chat.model, { share: share + drain / worth, fetches, isFetched: false });
  }

  private noteRefusal(model: string, session: Session): void {
    session.guardedTurn?.noteRefusal(this.now);
    const spent = bucketsOf(model)
      .flatMap((bucket) => this.google.running(bucket, this.now) ?? [])
      .find(({ left }) => left === 0);
    if (!spent || this.refused.has(spent)) return;
    this.refused.add(spent);
    this.log.lockOuts.push({ at: this.now, frames: session.frames });
  }

  /** Makes the planned calls one after another, until quota runs out. */
  private *work(chat: Chat, calls: PlannedCall[], session?: Session): Activity {
    const drainError = this.random(1 - DRAIN_ERROR, 1 + DRAIN_ERROR);
    for (const planned of calls) {
      const guardedTurn = session?.guardedTurn;
      if (guardedTurn) this.catchUp();
      if (guardedTurn && !guardedTurn.allowsCall(chat.id, this.now)) return;
      if (this.google.room(chat.model, this.now) === 0) return session && this.noteRefusal(chat.model, session);
      yield this.now + planned.seconds * SECOND;
      const isMain = session?.chat === chat;
      if (isMain && planned.followsCompaction) this.log.compactions.push({ wasWarned: session.isNearLimit === true });
      const drain = drainError * this.google.drainOf(chat.model, planned, this.now);
      this.call(chat, planned, drain);
      guardedTurn?.noteCall(chat.id, planned, drain, this.now);
      if (!isMain || !happens(this.random, CHANCES.redraw)) continue;
      if (happens(this.random, CHANCES.fetchInTurn)) this.fetch(session);
      this.draw(session, true);
    }
  }

  private *subagent(session: Session, calls: PlannedCall[]): Activity {
    const { project, model, id } = session.chat;
    const chat = this.newChat(project, model, id);
    session.guardedTurn?.addAgent(chat.id, calls);
    yield* this.work(chat, calls, session);
    session.guardedTurn?.wakeParent();
    session.runningSubagents -= 1;
  }

  /** How many more turns of this user's a model would really give, with the last one in part. */
  private turnsOn(model: string, { context }: Chat): number {
    const { google, now, user, imagination } = this;
    let room = google.room(model, now);
    let [count, at, state] = [0, now, context];
    for (; count < 500; count++) {
      const { own, subagents } = planTurn(state, model, at, user, imagination);
      const drain = sum([own, ...subagents].flat().map((call) => google.drainOf(model, call, now)));
      if (drain > room) return count + room / drain;
      room -= drain;
      state = happens(imagination, CHANCES.newConversation) ? newContext(imagination) : (own.at(-1)?.after ?? state);
      at = (own.at(-1)?.after.lastCall?.at ?? at) + this.pauseBetweenTurns(1, imagination);
    }
    return count;
  }

  /** Scores any advice to switch, and follows it more often than not. */
  private considerAdvice(session: Session, { verdict: { advice } }: Frame): void {
    if (advice?.kind !== 'switch') return;
    const lastWord = advice.model.split(' (')[0]?.split(' ').at(-1) ?? '';
    const model = MODELS.find((each) => each.includes(lastWord)) ?? advice.model;
    this.log.switches.push({ promised: advice.turns, bought: this.turnsOn(model, session.chat) });
    if (!happens(this.random, CHANCES.followsAdvice)) return;
    session.chat.model = model;
    this.fetch(session);
    this.draw(session, false);
  }

  private guard(session: Session, plan: PlannedCall[], { isLearnt }: Frame): void {
    const { product, google, imagination: random, noted, now } = this;
    // People often send the same words again.
    const prompt = happens(random, 0.3) ? 'continue' : `task ${now}`;
    session.guardedTurn = new GuardedTurn({ product, google, random, noted }, session.chat, prompt, plan, now);
    this.log.guardedTurns.push(Object.assign(session.guardedTurn.log, { isLearnt }));
  }

  private *turn(session: Session): Activity {
    const { random, user } = this;
    // The first character of the prompt redraws the bar.
    const promptFrame = this.draw(session, false);
    const { chat } = session;
    const modelWhenTyping = chat.model;
    this.considerAdvice(session, promptFrame);
    if (this.google.room(chat.model, this.now) === 0) return;
    yield this.now + random(3, 30) * SECOND;

    const { own, subagents } = planTurn(chat.context, chat.model, this.now, user, random);
    const [first] = own;
    if (first?.previousInput && chat.model === modelWhenTyping) {
      this.log.prompts.push({
        wasSaidCold: promptFrame.isCacheCold === true,
        hasMissed: first.cacheRead < inputOf(first) / 10,
      });
    }
    if (this.setup.hasGuard) this.guard(session, own, promptFrame);
    session.runningSubagents = subagents.length;
    this.draw(session, true);
    for (const calls of subagents) this.start(this.subagent(session, calls));
    yield* this.work(chat, own, session);
    while (session.runningSubagents > 0) yield this.now + 5 * SECOND;
    this.draw(session, false);
    yield this.now + 2 * SECOND;
    this.fetch(session);
    this.draw(session, false);
  }

  private pauseBetweenTurns(busyness: number, random: Random): number {
    return (spread(random, 20, 2400) * SECOND) / busyness;
  }

  /** `use` is how busy this session is, against the user's main one. */
  private *session(project: string, use: number): Activity {
    const { random } = this;
    const session: Session = {
      project,
      chat: this.newChat(project, FLASH),
      figures: {},
      frames: [],
      runningSubagents: 0,
    };
    const begin = (chat: Chat) => {
      session.chat = chat;
      this.fetch(session);
      this.draw(session, false);
    };
    for (const { from, until, load } of this.user.shifts) {
      const isMorning = from - this.now > 6 * HOUR;
      yield from;
      if (isMorning) begin(this.newChat(project, this.chooseModel()));
      for (;;) {
        const isLockedOut = this.google.room(session.chat.model, this.now) === 0;
        yield Math.min(until, this.now + (isLockedOut ? 30 * MINUTE : 0) + this.pauseBetweenTurns(load * use, random));
        if (this.now >= until) break;
        if (happens(random, CHANCES.newConversation)) begin(this.newChat(project, this.chooseModel()));
        else if (happens(random, CHANCES.newModel)) begin(Object.assign(session.chat, { model: this.chooseModel() }));
        yield* this.turn(session);
      }
    }
  }

  /** Headless runs of a project, or the other machine's work, now and then in working hours. */
  private *backgroundRuns(project = ''): Activity {
    const { random, user } = this;
    for (const { from, until } of user.shifts) {
      if (!happens(random, 0.5)) continue;
      yield random(from, until);
      const chat = this.newChat(project, project ? FLASH : pick(random, user.models));
      const length = spread(random, 1, project ? 15 : 40) * MINUTE;
      yield* this.work(chat, planCalls(chat.context, chat.model, this.now, length, user, random));
    }
  }
}
