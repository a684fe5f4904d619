// Plays agy for one user's fortnight: the calls that it writes to disk, the bars that it asks for, and the truth.

import { longHashOf } from '../../src/basics/hash';
import { sum } from '../../src/basics/numbers';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/basics/time';
import { modelNamed } from '../../src/models/names';
import type { Bucket } from '../../src/payload/session';
import { type Batch, MARK } from '../../src/usage/call';
import { pricer } from '../../src/usage/prices';
import { plainBatch, plainCall, projectAt, USUAL_MARKS } from '../plain-calls';
import { FIVE_HOURS, Google, type TrueWindow, WEEK } from './google';
import { aUser, FIRST_DAY, happens, pick, type Random, seeded, spread, type User } from './users';

export const ACCOUNT = 'me';
export const OTHER_MACHINE = 'elsewhere';

const LIMIT = 256_000;
const FIRST_CONTEXT = 20_000;
/** How many times its list price each model drains, in the first week and in the second. */
const MODELS = [
  { label: 'Gemini 3.8 Flash (High)', drains: [1, 2] },
  { label: 'Gemini 4 Hydrogen (High)', drains: [1, 1] },
  { label: 'Gemini 4 Neon (Medium)', drains: [3, 3] },
] as const;
/** The positions of the models, each as often as it is chosen. */
const CHOICES = [0, 0, 0, 1, 1, 2] as const;
type ModelPosition = (typeof CHOICES)[number];
/** A turn's calls drain this much more or less than their price says. */
const PRICE_ERROR = 0.1;
const CHANCES = {
  redraw: 0.8,
  fetchInTurn: 0.02,
  subagents: 0.15,
  newConversation: 0.08,
  newModel: 0.03,
  oddMiss: 0.002,
};

/** One run of the bar. */
export interface Frame {
  at: number;
  session: string;
  isWorking: boolean;
  conversation: string;
  model: string;
  /** agy's count, and the last request's billed input. */
  context: { count: number; billed: number };
  /** Only if agy has just fetched. */
  buckets?: Bucket[];
  /** The true share left of the 5-hour window. */
  left: number;
  /** The true windows under way, by bucket. */
  windows: Record<string, TrueWindow | undefined>;
}

/** A call as the server sees it. */
export interface TrueCall {
  at: number;
  project: string;
  /** The dollars that it drained, and the part of them that went on input which missed the cache. */
  drained: number;
  missed: number;
  /** The last bar that its session drew before it. */
  lastFrame?: Frame;
  /** For the first call of a turn, the bar that showed while the prompt was typed. */
  promptFrame?: Frame;
  compacts: boolean;
  /** What agy writes of it on this machine. */
  batch?: Batch;
}

interface Chat {
  id: string;
  project: string;
  parent?: string;
  model: ModelPosition;
  billed: number;
  /** agy compacts once the billed input has passed this. */
  compactsAt: number;
  lastCall?: { at: number; model: ModelPosition };
  lastFrame?: Frame;
  promptFrame?: Frame;
}

/** Something that goes on for a while. It yields each moment at which it wants to act next. */
type Activity = Generator<number, void, void>;

const priceOf = pricer({});
const weekOf = (at: number) => (at < FIRST_DAY + 7 * DAY ? 0 : 1);

class Agy {
  readonly frames: Frame[] = [];
  readonly calls: TrueCall[] = [];
  private readonly activities: { at: number; activity: Activity }[] = [];
  private now = FIRST_DAY;
  private chatCount = 0;

  constructor(
    private readonly user: User,
    private readonly google: Google,
    private readonly random: Random,
  ) {}

  run(): this {
    this.start(this.session('shop', 1));
    this.start(this.session('blog', 0.3));
    this.start(this.headlessRuns());
    for (;;) {
      const next = this.activities.sort((a, b) => a.at - b.at).shift();
      if (!next) return this;
      this.now = next.at;
      const { value: at, done } = next.activity.next();
      if (!done)
        this.activities.push({ at: Math.max(this.now, Math.ceil(at / SECOND) * SECOND), activity: next.activity });
    }
  }

  private start(activity: Activity): void {
    this.activities.push({ at: this.now, activity });
  }

  private newChat(project: string, model: ModelPosition, parent?: string): Chat {
    this.chatCount += 1;
    return {
      id: `chat ${this.chatCount}`,
      project,
      parent,
      model,
      billed: 0,
      compactsAt: this.random(0.85, 1) * LIMIT,
    };
  }

  private draw(chat: Chat, isWorking: boolean, fetches = false): void {
    const { now: at, google } = this;
    chat.lastFrame = {
      at,
      session: chat.project,
      isWorking,
      conversation: chat.id,
      model: MODELS[chat.model].label,
      context: { count: Math.round(chat.billed * this.random(0.8, 1.02)), billed: chat.billed },
      buckets: fetches ? google.figures(at) : undefined,
      left: google.running(FIVE_HOURS, at)?.left ?? 1,
      windows: { [FIVE_HOURS]: google.running(FIVE_HOURS, at), [WEEK]: google.running(WEEK, at) },
    };
    this.frames.push(chat.lastFrame);
  }

  /** A call that began at `startedAt` ends now. */
  private call(chat: Chat, startedAt: number, priceError: number): void {
    const { random, now: at } = this;
    const { label, drains } = MODELS[chat.model];
    const compacts = chat.billed >= chat.compactsAt;
    const previousInput = compacts ? 0 : chat.billed;
    const pause = startedAt - (chat.lastCall?.at ?? startedAt);
    const changesModel = (chat.lastCall?.model ?? chat.model) !== chat.model;
    const lifetime = this.user.cacheLifetimes[weekOf(at)][chat.model] ?? 0;
    const isMiss = changesModel || pause > lifetime || happens(random, CHANCES.oddMiss);
    const added =
      previousInput === 0 ? FIRST_CONTEXT : Math.round(spread(random, 200, happens(random, 0.03) ? 70_000 : 6000));
    const call = plainCall(at, {
      model: chat.model,
      input: added + (isMiss ? previousInput : 0),
      cacheRead: isMiss ? 0 : previousInput,
      output: Math.round(spread(random, 200, 6000)),
      marks: USUAL_MARKS | (changesModel ? MARK.changesModel : 0) | (compacts ? MARK.followsCompaction : 0),
      previousInput,
      pause: pause / SECOND,
    });
    const drainOf = (part = call) =>
      (drains[weekOf(at)] ?? 1) * priceError * (priceOf(modelNamed(label), call, part) ?? 0);
    const batch = plainBatch(chat.id, [call], {
      account: ACCOUNT,
      project: projectAt(chat.project),
      parent: chat.parent === undefined ? undefined : longHashOf(chat.parent),
      models: Object.fromEntries(MODELS.map((model, position) => [position, { label: model.label, limit: LIMIT }])),
    });
    this.google.charge(at, drainOf());
    this.calls.push({
      at,
      project: chat.project,
      drained: drainOf(),
      missed: isMiss ? drainOf({ ...call, input: previousInput, output: 0 }) : 0,
      lastFrame: chat.lastFrame,
      promptFrame: chat.promptFrame,
      compacts,
      batch: chat.project === OTHER_MACHINE ? undefined : batch,
    });
    chat.billed = previousInput + added;
    chat.promptFrame = undefined;
    chat.lastCall = { at, model: chat.model };
  }

  /** Calls one after another until a moment, or until quota runs out. */
  private *work(chat: Chat, until: number, afterCall?: () => void): Activity {
    const priceError = this.random(1 - PRICE_ERROR, 1 + PRICE_ERROR);
    while (this.now < until) {
      const startedAt = this.now;
      yield Math.min(until, startedAt + spread(this.random, 8, 75) * SECOND);
      if (this.google.isLockedOut(this.now)) return;
      this.call(chat, startedAt, priceError);
      afterCall?.();
    }
  }

  private *turn(chat: Chat): Activity {
    const { random } = this;
    // The first character of the prompt redraws the bar.
    this.draw(chat, false);
    chat.promptFrame = chat.lastFrame;
    yield this.now + random(3, 30) * SECOND;
    const until = this.now + Math.round(spread(random, 10, 1800)) * SECOND;
    this.draw(chat, true);
    const subagents = happens(random, CHANCES.subagents) ? Math.ceil(random(0, 3)) : 0;
    for (let count = 0; count < subagents; count++) {
      this.start(this.work(this.newChat(chat.project, pick(random, CHOICES), chat.id), until));
    }
    yield* this.work(chat, until, () => {
      if (happens(random, CHANCES.redraw)) this.draw(chat, true, happens(random, CHANCES.fetchInTurn));
    });
    this.draw(chat, false);
    yield this.now + 2 * SECOND;
    this.draw(chat, false, true);
  }

  /** `use` is how busy this session is, against the user's main one. */
  private *session(project: string, use: number): Activity {
    const { random } = this;
    let chat: Chat | undefined;
    for (const { from, until, load } of this.user.shifts) {
      const isMorning = from - this.now > 6 * HOUR;
      yield from;
      if (!chat || isMorning) {
        chat = this.newChat(project, pick(random, CHOICES));
        this.draw(chat, false, true);
      }
      for (;;) {
        yield Math.min(until, this.now + (spread(random, 20, 2400) * SECOND) / (load * use));
        if (this.now >= until) break;
        if (this.google.isLockedOut(this.now)) continue;
        if (happens(random, CHANCES.newConversation)) chat = this.newChat(project, pick(random, CHOICES));
        if (happens(random, CHANCES.newModel)) chat.model = pick(random, CHOICES);
        yield* this.turn(chat);
      }
    }
  }

  /** Scripts run now and then in working hours, and another machine works on some nights. */
  private *headlessRuns(): Activity {
    const { random } = this;
    for (const [position, { from, until }] of this.user.shifts.entries()) {
      if (happens(random, 0.5)) {
        yield random(from, until);
        yield* this.work(this.newChat('scripts', 0), this.now + spread(random, 1, 15) * MINUTE);
      }
      const isLastOfDay = position % 3 === 2;
      if (isLastOfDay && happens(random, 0.2)) {
        yield until + 6 * HOUR;
        yield* this.work(this.newChat(OTHER_MACHINE, 0), this.now + 20 * MINUTE);
      }
    }
  }
}

export type Fortnight = ReturnType<typeof simulate>;

export function simulate(seed: number) {
  const user = aUser(seeded(seed));
  const run = (google: Google) => new Agy(user, google, seeded(seed + 1_000_000)).run();
  // A run without any quota tells what the user would like to spend, and the plan is sized by that.
  const wanted = sum(run(new Google({}, seeded(seed))).calls.map(({ drained }) => drained));
  const weekWorth = wanted / 2 / user.demand;
  const google = new Google({ [FIVE_HOURS]: weekWorth / user.windowsInWeek, [WEEK]: weekWorth }, seeded(seed));
  const { frames, calls } = run(google);
  return { user, frames, calls, windows: google.windows, worth: google.worth };
}
