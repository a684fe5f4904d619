import { RUNG } from './ladder';
import { flag } from './option';
import { defineSegment } from './segment';

export const host = defineSegment({
  id: 'host',
  summary: 'The name of this machine, when you reach it over SSH',
  hiddenWhen: 'the session is local',
  priority: RUNG.host,
  icon: '\uf233',
  options: { always: flag('Show it in local sessions too', false) },
  needs: () => ({ machine: true }),
  render({ facts: { machine }, cut }, options) {
    if (!machine || !(machine.isRemote || options.always)) return undefined;
    const [shortName = ''] = machine.name.split('.');
    return { tone: 'special', text: cut(shortName, 24) };
  },
});
