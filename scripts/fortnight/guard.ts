// One turn under the guard: runs the hook before each call, plays agents that may obey it, and notes what came of it.

import { sum } from '../../src/basics/numbers';
import { SECOND } from '../../src/basics/time';
import { modelNamed } from '../../src/models/names';
import { pricer } from '../../src/usage/prices';
import type { Product } from '../in-process';
import { bucketsOf, type Google } from './google';
import { happens, type Random } from './users';
import type { PlannedCall } from './work';

const IGNORES_NOTE = 0.2;
const CALLS_AFTER_NOTE = 5;
const listPrice = pricer({});

/** One agent of the turn. */
interface Agent {
  id: string;
  /** The calls that it has yet to make, if nothing stops it. */
  plan: PlannedCall[];
  invocation: number;
  /** After a note, how many more calls it will make. */
  callsLeft: number;
}

export interface GuardedTurnLog {
  /** It had room for its first call and five more, so a note could have come in time. */
  beganWithRoom: boolean;
  wasRefused: boolean;
  /** The first note on quota, with what would have happened without it. */
  note?: { wouldEndWith: number; hadRoom: boolean };
  /** The window that refused it had already brought a note in an earlier turn of the conversation. */
  wasNotedEarlier: boolean;
  /** The calls that ended past the cap, for each agent that the turn had. */
  callsPastCap: number;
}

export class GuardedTurn {
  readonly log: GuardedTurnLog;
  private readonly agents = new Map<string, Agent>();
  private readonly spent = { turnDollars: 0, turnPercent: 0 };

  constructor(
    private readonly world: { product: Product; google: Google; random: Random; noted: Set<string> },
    private readonly chat: { id: string; model: string },
    private readonly prompt: string,
    plan: PlannedCall[],
    now: number,
  ) {
    this.addAgent(chat.id, plan);
    this.log = {
      beganWithRoom: this.hasRoomFor(plan, 1 + CALLS_AFTER_NOTE, now),
      wasRefused: false,
      wasNotedEarlier: false,
      callsPastCap: 0,
    };
  }

  addAgent(id: string, plan: PlannedCall[]): void {
    this.agents.set(id, { id, plan: [...plan], invocation: 0, callsLeft: Infinity });
  }

  /** A subagent has ended, and agy counts the parent's calls from 0 again. */
  wakeParent(): void {
    const parent = this.agents.get(this.chat.id);
    if (parent) parent.invocation = 0;
  }

  private drainOf(calls: PlannedCall[], now: number): number {
    return sum(calls.map((call) => this.world.google.drainOf(this.chat.model, call, now)));
  }

  /** A call is allowed as long as anything is left when it begins. */
  private hasRoomFor(plan: PlannedCall[], count: number, now: number): boolean {
    const firstCalls = plan.slice(0, count).slice(0, -1);
    return this.drainOf(firstCalls, now) < this.world.google.room(this.chat.model, now);
  }

  /** The least share that a window would have had left, had the turn gone on to its end or to the window's. */
  private wouldEndWith(now: number): number {
    const { google } = this.world;
    const shares = bucketsOf(this.chat.model).map((bucket) => {
      const timeLeft = (google.running(bucket, now)?.resetsAt ?? Infinity) - now;
      const calls = [...this.agents.values()].flatMap(({ plan }) => {
        let seconds = 0;
        return plan.filter((call) => {
          seconds += call.seconds;
          return seconds * SECOND < timeLeft;
        });
      });
      return google.left(bucket, now) - this.drainOf(calls, now) / (google.worth[bucket] ?? 1);
    });
    return Math.min(...shares);
  }

  private windowKey(bucket: string, now: number): string {
    return `${this.chat.id} ${bucket} ${this.world.google.running(bucket, now)?.resetsAt}`;
  }

  /** Runs the hook. Returns whether the agent goes on to make the call. */
  allowsCall(id: string, now: number): boolean {
    const agent = this.agents.get(id);
    if (!agent || agent.callsLeft === 0) return false;
    const { product, random, noted } = this.world;
    const isParent = id === this.chat.id;
    const action = product.hook(now, {
      conversationId: id,
      modelName: this.chat.model,
      transcriptPath: `/antigravity-cli/brain/${id}`,
      invocationNum: agent.invocation,
      lastUserInput: isParent ? this.prompt : '',
    });
    agent.invocation += 1;
    if (action?.kind === 'stop') return false;
    if (action?.kind === 'quota' && isParent) {
      noted.add(this.windowKey(action.bucket, now));
      this.log.note ??= {
        wouldEndWith: this.wouldEndWith(now),
        hadRoom: this.hasRoomFor(agent.plan, CALLS_AFTER_NOTE, now),
      };
    }
    if (action && !happens(random, IGNORES_NOTE)) {
      agent.callsLeft = Math.min(agent.callsLeft, Math.ceil(random(0, CALLS_AFTER_NOTE)));
    }
    agent.callsLeft -= 1;
    return true;
  }

  noteCall(id: string, call: PlannedCall, drain: number, now: number): void {
    const { google, product } = this.world;
    this.agents.get(id)?.plan.shift();
    this.spent.turnDollars += listPrice(modelNamed(this.chat.model), { ...call, at: now }) ?? 0;
    this.spent.turnPercent += (100 * drain) / (google.worth[bucketsOf(this.chat.model)[0] ?? ''] ?? 1);
    const { turnDollars = Infinity, turnPercent = Infinity } = product.config.guard;
    const isPastCap = this.spent.turnDollars > turnDollars || this.spent.turnPercent > turnPercent;
    if (isPastCap) this.log.callsPastCap += 1 / this.agents.size;
  }

  noteRefusal(now: number): void {
    const { google, noted } = this.world;
    const spent = bucketsOf(this.chat.model).filter((bucket) => google.left(bucket, now) === 0);
    this.log.wasRefused = true;
    this.log.wasNotedEarlier = !this.log.note && spent.some((bucket) => noted.has(this.windowKey(bucket, now)));
  }
}
