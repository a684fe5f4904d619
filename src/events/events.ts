// Every event that can trigger a notification. The config, the editor, the reference docs and the sender use this.

import type { EventContext, Occurrence, Triggers } from './find';
import {
  findApproval,
  findCompaction,
  findCostlyTurn,
  findEndOfTurn,
  findForecast,
  findLowQuota,
  findPassedBudget,
} from './find';

interface Definition {
  /** Completes "Tell when …". */
  when: string;
  /** Sets how long a sent event is remembered, to avoid repeats: minutes for `session`, and weeks for the others. */
  about: 'session' | 'conversation' | 'quota';
  isOnByDefault: boolean;
  /** agy's own `notifications` setting tells of it too. */
  isAnnouncedByAgy: boolean;
  find(context: EventContext, triggers: Triggers): Occurrence[];
}

export const EVENTS = {
  approval: {
    when: 'agy waits for your approval or answer',
    about: 'session',
    isOnByDefault: true,
    isAnnouncedByAgy: true,
    find: findApproval,
  },
  turn: {
    when: 'a long turn ends',
    about: 'session',
    isOnByDefault: true,
    isAnnouncedByAgy: true,
    find: findEndOfTurn,
  },
  compaction: {
    when: 'agy will soon compact the conversation',
    about: 'conversation',
    isOnByDefault: true,
    isAnnouncedByAgy: false,
    find: findCompaction,
  },
  costly: {
    when: 'a running turn has become unusually costly',
    about: 'conversation',
    isOnByDefault: true,
    isAnnouncedByAgy: false,
    find: findCostlyTurn,
  },
  quota: {
    when: 'quota falls to 25%, 10% and nothing',
    about: 'quota',
    isOnByDefault: true,
    isAnnouncedByAgy: false,
    find: findLowQuota,
  },
  forecast: {
    when: 'quota is first forecast to run out',
    about: 'quota',
    isOnByDefault: true,
    isAnnouncedByAgy: false,
    find: findForecast,
  },
  budget: {
    when: 'you pass the budget of a `usage` segment',
    about: 'quota',
    isOnByDefault: true,
    isAnnouncedByAgy: false,
    find: findPassedBudget,
  },
  guard: {
    when: 'the guard asks the agent to wrap up, or ends a turn',
    about: 'conversation',
    isOnByDefault: true,
    isAnnouncedByAgy: false,
    // The guard's hook sends this one itself, since a headless run has no refresh.
    find: () => [],
  },
  reset: {
    when: 'quota is back after a lock-out',
    about: 'quota',
    isOnByDefault: true,
    isAnnouncedByAgy: false,
    // No refresh runs at that moment, so the reader finds this one, with `findEndedLockOuts`.
    find: () => [],
  },
} satisfies Record<string, Definition>;

export type EventKind = keyof typeof EVENTS;
export const EVENT_KINDS = Object.keys(EVENTS) as EventKind[];

export interface Event extends Occurrence {
  kind: EventKind;
}

/** The events that hold now, of the kinds that the user chose. */
export function eventsIn(context: EventContext, options: Triggers & { on: readonly EventKind[] }): Event[] {
  return EVENT_KINDS.filter((kind) => options.on.includes(kind)).flatMap((kind) => {
    const definition: Definition = EVENTS[kind];
    return definition.find(context, options).map((occurrence) => ({ kind, ...occurrence }));
  });
}
