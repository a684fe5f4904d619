import { PRIORITY } from './priorities';
import { defineSegment } from './segment';

export const subagents = defineSegment({
  id: 'subagents',
  summary: 'The subagents that are running, and what the first was asked to do',
  hiddenWhen: 'no subagent is running',
  priority: PRIORITY.extra,
  icon: '\uf0c0',
  render({ session: { runningSubagents }, words, cut }) {
    const [first] = runningSubagents;
    const count = runningSubagents.length;
    const counted = words(count === 1 ? 'subagent' : 'subagents', { count });
    const details = [counted, cut(first?.name ?? '', 16), cut(first?.role ?? '', 28)].filter(Boolean);
    return {
      colorRole: 'special',
      isAbsent: !first,
      text: counted,
      reserve: [words('subagents', { count: 9 })],
      wider: first ? [{ priority: PRIORITY.fullDetail, text: details.join(': ') }] : [],
    };
  },
});

export const tasks = defineSegment({
  id: 'tasks',
  summary: 'The number of background tasks',
  hiddenWhen: 'there are none',
  priority: PRIORITY.extra,
  icon: '\uf0ae',
  render({ session: { tasks: count }, words }) {
    const text = words(count === 1 ? 'task' : 'tasks', { count });
    return { colorRole: 'text', isAbsent: count === 0, text, reserve: [words('tasks', { count: 9 })] };
  },
});

export const artifacts = defineSegment({
  id: 'artifacts',
  summary: 'The number of artifacts in this conversation',
  hiddenWhen: 'there are none',
  priority: PRIORITY.fullDetail,
  icon: '\uf15b',
  render({ session: { artifacts: count }, words }) {
    if (count === 0) return undefined;
    return { colorRole: 'muted', text: words(count === 1 ? 'artifact' : 'artifacts', { count }) };
  },
});

export const queued = defineSegment({
  id: 'queued',
  summary: 'The number of your messages that wait for the agent',
  hiddenWhen: 'none is waiting',
  priority: PRIORITY.extra,
  icon: '\uf01c',
  render({ session: { queuedInputs: count }, words }) {
    return count > 0 ? { colorRole: 'special', text: words('queued', { count }) } : undefined;
  },
});
