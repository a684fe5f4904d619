// One session's afternoon, played in this process through the product's own refresh and reader. Times are in minutes from NOON.

import { rmSync, utimesSync } from 'node:fs';
import { Product } from '../../scripts/in-process';
import { plainBatch, plainCall } from '../../scripts/plain-calls';
import { DAY, HOUR, MINUTE } from '../../src/basics/time';
import { parseConfig } from '../../src/config/config';
import { notifyOfUsage } from '../../src/notify/notify';
import { answerGate } from '../../src/quota/gate';
import type { Batch, Call, Conversation } from '../../src/usage/call';
import { filesIn, inHome, readIfThere, STATE } from './machine';
import { hookInput, model, NOON, parse, payload, withQuota } from './payloads';

export const NEON = 'Gemini 4 Neon (Medium)';
export const HYDROGEN = 'Gemini 4 Hydrogen (Low)';
export const SONNET = 'Claude Sonnet 4.6';
/** It has no price. */
export const XENON = 'Gemini 5 Xenon';

/** A million tokens of input cost so many dollars, and output is free, so that a test can work out any price. */
const PER_MILLION = 3;
const RATES = { input: PER_MILLION, cacheRead: PER_MILLION / 10, output: 0 };
const PRICES = { [NEON]: RATES, [HYDROGEN]: RATES, [SONNET]: RATES };

export const minute = (count: number) => NOON + count * MINUTE;

/** The payload's fields for a context by agy's count, and by the last request's billed input. */
export function contextOf(count: number, billed = count) {
  const current_usage = { input_tokens: 1000, cache_read_input_tokens: billed - 1000 };
  const used_percentage = count / 10_485.76;
  return {
    context_window: { total_input_tokens: count, context_window_size: 1_048_576, used_percentage, current_usage },
  };
}

interface CallDetails extends Partial<Omit<Call, 'model'>> {
  model?: string;
  limit?: number;
  /** The id of its conversation, if that isn't the session's. */
  madeIn?: string;
  conversation?: Partial<Conversation>;
}

export class Afternoon {
  /** What each later payload has in place of the usual fields. */
  fields: object = { model: model(NEON), cycle_mode: undefined, ...contextOf(33_000) };
  readonly product: Product;
  /** The reader has stopped, as on a full disk. */
  isReaderStuck = false;
  /** agy's last figures. */
  private figures: Parameters<typeof withQuota>[0] = {};
  private last: [state: string, fields: object] = ['idle', {}];
  private readonly unread: Batch[] = [];
  private readonly labels: string[] = [];

  constructor(config: object = {}) {
    // A test may play several afternoons, and each begins with nothing.
    rmSync(inHome('.local/state'), { recursive: true, force: true });
    this.product = new Product({ prices: PRICES, ...config });
  }

  /** agy fetches these percentages. Gemini's 5-hour window resets at 17:00, and its week has hardly been used. */
  fetch(at: number, fiveHours: number, others: typeof this.figures = {}): void {
    const week = 0.9 - (100 - fiveHours) / 400;
    this.figures = {
      'gemini-5h': [fiveHours / 100, NOON + 5 * HOUR],
      'gemini-weekly': [week, NOON + DAY],
      ...others,
    };
    this.refresh(at);
  }

  /** A call ends, and agy writes it to disk. */
  call(at: number, dollars: number, { model: label = NEON, limit, madeIn, conversation, ...fields }: CallDetails = {}) {
    if (!this.labels.includes(label)) this.labels.push(label);
    const number = this.labels.indexOf(label);
    const call = plainCall(minute(at), { model: number, input: (dollars * 1e6) / PER_MILLION, ...fields });
    const about = {
      account: parse(payload()).session.account,
      models: { [number]: { label, limit } },
      ...conversation,
    };
    this.unread.push(plainBatch(madeIn ?? payload().conversation_id, [call], about));
  }

  /** A turn of two minutes with one call, after which agy fetches so much left. */
  turn(at: number, dollars: number, left: number, details: CallDetails = {}): void {
    const sent = { model: model(details.model ?? NEON) };
    this.show(at, 'working', sent);
    this.call(at + 1, dollars, details);
    this.fetch(at + 2, left);
    this.show(at + 2, 'idle', sent);
  }

  /** Three turns that show a 5-hour window to buy $30, and leave 91% of it at minute 30. */
  learnDrain(details: CallDetails = {}): this {
    this.fetch(1, 100);
    for (const count of [1, 2, 3]) this.turn(10 * count - 2, 0.9, 100 - 3 * count, details);
    return this;
  }

  /** A refresh, once the reader has caught up with it. Without a state, agy repeats its last payload. */
  refresh(at: number, state = this.last[0], fields = this.last[1], session = 'one') {
    const now = minute(at);
    if (session === 'one') this.last = [state, fields];
    const sent = withQuota(this.figures, { ...this.fields, agent_state: state, terminal_width: 120, ...fields }, now);
    this.product.refresh(now, session, sent);
    if (!this.isReaderStuck) this.product.read(now, this.unread.splice(0));
    return this.product.refresh(now, session, sent);
  }

  standing = (at: number) => this.refresh(at).standing;

  /** The 5-hour window, or another. */
  window = (at: number, name = 'gemini-5h') => this.standing(at).quota.find((window) => window.name === name);

  gate = (at: number, min: number, label = NEON) =>
    answerGate(this.standing(at).quota, { model: label, min, maxAge: HOUR }, minute(at));

  /** Refreshes the bar, and gives it without its meters and its padding. */
  show(at: number, state: string, fields: object = {}, moreFacts: object = {}): string {
    const { text } = this.product.draw(this.refresh(at, state, fields), moreFacts);
    return text.replace(/[█-░┃]+ /g, '').replace(/ +/g, ' ');
  }

  /** agy runs the guard's hook before a call, once the reader has caught up. */
  hook(at: number, invocationNum: number, fields: object = {}) {
    if (!this.isReaderStuck) this.product.read(minute(at), this.unread.splice(0));
    return this.product.hook(minute(at), hookInput({ invocationNum, ...fields }));
  }

  /** The message row; empty without one. */
  message = (at: number, state = 'idle', fields: object = {}) => this.show(at, state, fields).split('\n')[1] ?? '';

  /** The notices that the reader sends now, of those that it has not sent before. It needs POSIX. */
  async notices(at: number, ...on: string[]): Promise<string[]> {
    const run = 'echo "$AGY_GLANCE_MESSAGE" >> "$HOME/told"';
    rmSync(inHome('told'), { force: true });
    const { notify } = parseConfig(JSON.stringify({ notify: on.length > 0 ? { run, on } : { run } }));
    const { live, standing } = this.refresh(at);
    await notifyOfUsage(live.record, standing, { ...this.product.config, notify });
    // Old markers are swept by their age, and this afternoon has a clock of its own.
    for (const marker of filesIn(`${STATE}/events`)) utimesSync(inHome(marker), minute(at) / 1000, minute(at) / 1000);
    return readIfThere('told').split('\n').filter(Boolean);
  }
}

/** A turn began at minute 200, when a $30 window stood at 63%. */
export function inTurn(config?: object): Afternoon {
  const afternoon = new Afternoon(config).learnDrain();
  afternoon.fetch(150, 63);
  afternoon.show(200, 'working');
  return afternoon;
}
