// One scripted working day with two sessions, played through the product's own code. The pictures are drawn from it,
// and a test checks that no fact moves in it.

import { hashOf } from '../../src/basics/hash';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/basics/time';
import type { Config } from '../../src/config/config';
import type { Depth } from '../../src/look/color';
import type { Bar } from '../../src/render/bar';
import type { RefreshContext } from '../../src/sources/refresh-context';
import { type Batch, MARK } from '../../src/usage/call';
import { type Figures, quotaField } from '../fortnight/google';
import { inNewHome, Product } from '../in-process';
import { plainBatch, plainCall, USUAL_MARKS } from '../plain-calls';

/** A Tuesday at nine by the local clock, so that the pictures are the same everywhere. */
const MORNING = new Date(2026, 5, 9, 9).getTime();
const EMAIL = 'user@example.com';
const NEON = 'Gemini 4 Neon (High)';
/** What each bucket buys, at Neon's price of $3 for a million tokens of input and $0.15 for cached ones. */
const WORTH = { 'gemini-5h': 16, 'gemini-weekly': 90 };

export interface Scene {
  /** Only the moments worth a picture have a name and a caption. */
  name?: string;
  caption?: string;
  draw(width: number, config?: Config, depth?: Depth): Bar;
}

interface Shown {
  state?: string;
  fields?: object;
  /** Its name and its caption. */
  as?: [string, string];
}

class Day {
  readonly scenes: Scene[] = [];
  private readonly product = new Product();
  private now = MORNING;
  private readonly truth: Figures = {
    'gemini-5h': { remaining: 1, resetsAt: MORNING + 5 * HOUR },
    'gemini-weekly': { remaining: 0.93, resetsAt: MORNING + 5 * DAY },
    '3p-5h': { remaining: 1, resetsAt: MORNING + 5 * HOUR },
    '3p-weekly': { remaining: 1, resetsAt: MORNING + 7 * DAY },
  };
  private figures = structuredClone(this.truth);
  /** The other session fetches only when it starts, and repeats those figures. */
  private readonly firstFigures = this.figures;
  private context = { input: 0, cacheRead: 0, output: 0 };
  private unread: Batch[] = [];
  private hasEdits = false;
  /** agy has changed its format, so we find none of its calls. */
  isUnreadable = false;

  constructor(private readonly names: { folder: string; branch: string }) {}

  wait(minutes: number): void {
    this.now += Math.round(minutes * 60) * SECOND;
  }

  waitUntil(moment: number): void {
    this.now = moment;
  }

  fetch(): void {
    for (const [bucket, figure] of Object.entries(this.truth)) {
      if (figure.resetsAt <= this.now) figure.remaining = 1;
      if (figure.remaining === 1) figure.resetsAt = this.now + (bucket.endsWith('5h') ? 5 * HOUR : 7 * DAY);
    }
    this.figures = structuredClone(this.truth);
  }

  private refresh(session: string, fields: object): RefreshContext {
    const { input, cacheRead, output } = this.context;
    const payload = {
      email: EMAIL,
      cwd: `/code/${this.names.folder}`,
      conversation_id: session,
      plan_tier: 'Google AI Pro',
      model: { id: NEON, display_name: NEON },
      context_window: {
        total_input_tokens: input + cacheRead,
        total_output_tokens: output,
        current_usage: input > 0 ? { input_tokens: input, cache_read_input_tokens: cacheRead } : undefined,
      },
      quota: quotaField(this.figures, this.now),
      ...fields,
    };
    this.product.refresh(this.now, session, payload);
    this.product.read(this.now, this.unread.splice(0));
    return this.product.refresh(this.now, session, payload);
  }

  show({ state = 'idle', fields, as: [name, caption] = [] as never }: Shown = {}): void {
    const context = this.refresh('main', { agent_state: state, ...fields });
    const status = { staged: 0, modified: this.hasEdits ? 2 : 0, untracked: 0, conflicted: 0, ahead: 0, behind: 0 };
    const git = { head: { branch: this.names.branch }, status };
    const facts = { git, otherSessions: this.product.otherSessionsIn(context) };
    const draw: Scene['draw'] = (width, config, depth) => {
      const parsed = { ...context.parsed, session: { ...context.parsed.session, width } };
      return this.product.draw({ ...context, parsed }, facts, depth, config);
    };
    this.scenes.push({ name, caption, draw });
  }

  /** The other session changes its state. */
  elsewhere(state: string): void {
    this.refresh('other', {
      agent_state: state,
      cwd: '/code/api',
      context_window: undefined,
      quota: quotaField(this.firstFigures, this.now),
      tool_confirmation_pending: state === 'tool_use',
    });
  }

  /** A call that adds so many tokens, half a minute from now. */
  call(added: number, { misses = false, compacts = false } = {}): void {
    this.wait(0.5);
    const before = compacts ? 0 : this.context.input + this.context.cacheRead;
    const tokens = { input: added + (misses ? before : 0), cacheRead: misses ? 0 : before, output: 2000 };
    this.context = { ...tokens, output: this.context.output + tokens.output };
    if (this.truth['gemini-5h'] && this.truth['gemini-5h'].resetsAt <= this.now) {
      this.truth['gemini-5h'] = { remaining: 1, resetsAt: this.now + 5 * HOUR };
    }
    const dollars = (3 * tokens.input + 0.15 * tokens.cacheRead + 15 * tokens.output) / 1e6;
    for (const [bucket, worth] of Object.entries(WORTH)) {
      const figure = this.truth[bucket] ?? { remaining: 0 };
      figure.remaining = Math.max(0, figure.remaining - dollars / worth);
    }
    this.hasEdits = true;
    const call = plainCall(this.now, { ...tokens, marks: USUAL_MARKS | (compacts ? MARK.followsCompaction : 0) });
    const about = { account: hashOf(EMAIL), models: { 1: { label: NEON, limit: 256_000 } } };
    if (!this.isUnreadable) this.unread.push(plainBatch('main', [call], about));
  }

  work(calls: number, added = 2500, options: Parameters<Day['call']>[1] = {}): void {
    this.show({ state: 'working' });
    for (let count = 0; count < calls; count++) this.call(added, count === 0 ? options : {});
  }

  endTurn(as?: Shown['as']): void {
    this.show();
    this.fetch();
    this.show({ as });
  }
}

function playMorning(day: Day): void {
  day.elsewhere('idle');
  day.show({ as: ['start', 'agy has just started'] });
  day.work(14, 4000);
  day.show({ state: 'working', as: ['rough', 'The very first turn: the figure is a rough guess'] });
  day.endTurn();
  for (let count = 0; count < 3; count++) {
    day.wait(22);
    day.work(4, 4000, { misses: true });
    day.endTurn(count === 2 ? ['idle', 'Between turns'] : undefined);
  }
  day.wait(3);
  day.work(5);
  day.show({ state: 'working', as: ['turn', 'In a turn, the figures are our estimates'] });
  day.show({ state: 'working', fields: { subagents: [{ name: 'tests', status: 'running' }] } });
  day.show({ state: 'tool_use', fields: { tool_confirmation_pending: true }, as: ['approval', 'The agent asks'] });
  day.elsewhere('tool_use');
  day.show({ state: 'working', as: ['sessions', 'Another session needs you'] });
  day.elsewhere('idle');
  day.wait(2);
  day.endTurn();
  day.wait(40);
  day.work(8, 9000, { misses: true });
  day.endTurn();
  day.wait(25);
  day.show({ as: ['cold', 'After a break, before you press Enter'] });
}

function playAfternoon(day: Day): void {
  day.work(6, 7500, { misses: true });
  day.endTurn(['context', 'agy is about to compact the conversation']);
  day.wait(2);
  day.work(2, 15_000, { compacts: true });
  day.endTurn(['compacted', 'It has done so']);
  day.wait(2);
  day.work(1);
  for (let count = 1; count <= 85; count++) {
    day.call(1500, { misses: count % 5 === 0 });
    if (count % 5 === 0)
      day.show({ state: 'working', as: count === 85 ? ['runaway', 'One turn is using up the window'] : undefined });
  }
  day.endTurn(['low', 'Little is left']);
  day.wait(2);
  day.work(40, 500, { misses: true });
  day.endTurn(['spent', 'The window is spent']);
  day.waitUntil(MORNING + 5 * HOUR - 6 * MINUTE);
  day.show({ as: ['wait', 'The reset is near'] });
  day.wait(10);
  day.show();
  day.work(3, 1000, { misses: true });
  day.endTurn(['back', 'A new window']);
  day.wait(1);
  day.isUnreadable = true;
  day.work(1);
  day.show({ state: 'working' });
  day.wait(0.5);
  day.show({ state: 'working', as: ['blind', "agy's files can't be read"] });
}

export function playDay(names = { folder: 'shop', branch: 'main' }): Scene[] {
  return inNewHome(() => {
    const day = new Day(names);
    playMorning(day);
    playAfternoon(day);
    return day.scenes;
  });
}
