import { flag } from './option';
import { defineSegment } from './segment';

export const host = defineSegment({
  id: 'host',
  summary: 'The name of this machine, when you reach it over SSH',
  hiddenWhen: 'the session is local',
  priority: 52,
  icon: '\uf233',
  options: { always: flag('Show it in local sessions too', false) },
  render({ facts, cut }, options) {
    const { name, remote } = facts.machine();
    return remote || options.always ? { tone: 'special', forms: [cut(name.split('.')[0] ?? name, 24)] } : undefined;
  },
});
