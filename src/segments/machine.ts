import { flag } from './option';
import { PRIORITY } from './priorities';
import { defineSegment } from './segment';

export const host = defineSegment({
  id: 'host',
  summary: 'The name of this machine, when you reach it over SSH',
  hiddenWhen: 'the session is local',
  priority: PRIORITY.longerNames,
  icon: '\uf233',
  options: { always: flag('Show it in local sessions too', false) },
  needs: () => ({ machine: true }),
  render({ facts: { machine }, cut }, options) {
    if (!machine || !(machine.isRemote || options.always)) return undefined;
    const [shortName = ''] = machine.name.split('.');
    return { colorRole: 'special', text: cut(shortName, 24) };
  },
});

export const version = defineSegment({
  id: 'version',
  summary: 'The version of agy',
  hiddenWhen: 'agy sends no version',
  priority: PRIORITY.fullDetail,
  label: 'version',
  icon: '\uf02b',
  render: ({ session: { version }, cut }) => (version ? { colorRole: 'muted', text: cut(version, 20) } : undefined),
});
