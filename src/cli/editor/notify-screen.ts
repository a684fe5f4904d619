import { parseConfig } from '../../config/config';
import { withoutValue, withValue } from '../../config/edit';
import { NOTIFY } from '../../config/general-options';
import { flag } from '../../segments/option';
import { optionEntry } from './option-entry';
import type { Screen } from './screen';

const EVENT_HELP = {
  approval: 'Tell when agy waits for your approval or answer',
  turn: 'Tell when a long turn ends',
  quota: 'Tell when quota falls to 25%, 10% and nothing',
  forecast: 'Tell when quota is first forecast to run out',
  reset: 'Tell when quota is back after a lock-out',
};

export const notifyScreen: Screen = (draft) => {
  const { notify } = parseConfig(draft);
  const store = (key: keyof typeof NOTIFY, value: unknown) => {
    const isDefault = value === undefined || String(value) === String(NOTIFY[key].fallback);
    return isDefault ? withoutValue(draft, ['notify', key]) : withValue(draft, ['notify', key], value);
  };
  const entryFor = (key: 'desktop' | 'run' | 'turnSeconds') =>
    optionEntry(key, NOTIFY[key], { current: notify[key], set: (value) => store(key, value) });

  const events = NOTIFY.on.fallback.map((event) => {
    const chosenWith = (isOn: unknown) =>
      NOTIFY.on.fallback.filter((each) => (each === event ? isOn : notify.on.includes(each)));
    const binding = { current: notify.on.includes(event), set: (isOn: unknown) => store('on', chosenWith(isOn)) };
    return optionEntry(`on ${event}`, flag(EVENT_HELP[event], true), binding);
  });
  const entries = [entryFor('desktop'), ...events, entryFor('turnSeconds'), entryFor('run')];
  return { title: 'Notifications', keys: 'left/right change, enter edit, esc back', entries };
};
