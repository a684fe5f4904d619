// What a report calls each of its rows.

import { memoize } from '../basics/collections';
import { formatDay, mondayOf } from '../basics/time';
import type { Project } from '../sessions/turn';
import { abbreviateHome, normalizePath } from '../text/folder';
import type { Conversation } from './call';
import { type Entry, projectOfEntry } from './entry';
import { QUARTER_HOUR } from './totals';

export const GROUPINGS = ['day', 'week', 'month', 'project', 'model', 'conversation', 'app', 'cause'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export function projectKey(project: Project | undefined, home: string): string {
  return project ? abbreviateHome(normalizePath(project.name), normalizePath(home)) : '(no project)';
}

export const isByTime = (by: Grouping) => by === 'day' || by === 'week' || by === 'month';

/** The local day, the Monday of the week, or the month. */
function timeKey(at: number, by: Grouping): string {
  if (by === 'week') return formatDay(mondayOf(at));
  return by === 'month' ? formatDay(at).slice(0, 'YYYY-MM'.length) : formatDay(at);
}

/** Ids are personal, so a conversation goes by when it began and where. */
function conversationKey(conversation: Conversation | undefined, home: string): string {
  if (!conversation) return '(no conversation)';
  const { startedAt, project } = conversation;
  return `${formatDay(startedAt)} ${new Date(startedAt).toTimeString().slice(0, 5)} ${projectKey(project, home)}`;
}

/** Gives each id one name. Equal names, as when part of a path is hidden, get a number: `app`, `app (2)`. */
function distinctNames(idOf: (entry: Entry) => unknown, nameOf: (entry: Entry) => string): (entry: Entry) => string {
  const names = new Map<unknown, string>();
  const timesUsed = new Map<string, number>();
  return (entry) => {
    const known = names.get(idOf(entry));
    if (known !== undefined) return known;
    const name = nameOf(entry);
    const count = (timesUsed.get(name) ?? 0) + 1;
    const distinct = count === 1 ? name : `${name} (${count})`;
    timesUsed.set(name, count);
    names.set(idOf(entry), distinct);
    return distinct;
  };
}

export function keyFinder(by: Exclude<Grouping, 'cause'>, home: string): (entry: Entry) => string {
  if (by === 'model') return ({ model }) => model.name;
  if (by === 'app') return ({ conversation }) => conversation?.app ?? 'cli';
  if (by === 'project') {
    return distinctNames(
      (entry) => projectOfEntry(entry)?.id,
      (entry) => projectKey(projectOfEntry(entry), home),
    );
  }
  if (by === 'conversation') {
    return distinctNames(
      ({ conversation }) => conversation?.key,
      ({ conversation }) => conversationKey(conversation, home),
    );
  }
  const keyOfQuarter = memoize((quarter: number) => timeKey(quarter * QUARTER_HOUR, by));
  return ({ at }) => keyOfQuarter(Math.floor(at / QUARTER_HOUR));
}
