import { parseConfig } from '../../config/config';
import { withoutValue, withValue } from '../../config/edit';
import { NOTIFY } from '../../config/general-options';
import { EVENT_KINDS, EVENTS } from '../../events/events';
import { flag } from '../../segments/option';
import { optionEntry } from './option-entry';
import type { Screen } from './screen';

export const notifyScreen: Screen = (draft) => {
  const { notify } = parseConfig(draft);
  const store = (key: keyof typeof NOTIFY, value: unknown) => {
    const isDefault = value === undefined || String(value) === String(NOTIFY[key].fallback);
    return isDefault ? withoutValue(draft, ['notify', key]) : withValue(draft, ['notify', key], value);
  };
  const entryFor = (key: 'desktop' | 'run' | 'turnSeconds') =>
    optionEntry(key, NOTIFY[key], { current: notify[key], set: (value) => store(key, value) });

  const events = EVENT_KINDS.map((event) => {
    const chosenWith = (isOn: unknown) =>
      EVENT_KINDS.filter((each) => (each === event ? isOn : notify.on.includes(each)));
    const binding = { current: notify.on.includes(event), set: (isOn: unknown) => store('on', chosenWith(isOn)) };
    return optionEntry(`on ${event}`, flag(`Tell when ${EVENTS[event].when}`, true), binding);
  });
  const entries = [entryFor('desktop'), ...events, entryFor('turnSeconds'), entryFor('run')];
  return { title: 'Notifications', keys: 'left/right change, enter edit, esc back', entries };
};
