import { WEEKDAYS } from '../../basics/calendar';
import { parseConfig } from '../../config/config';
import { withoutValue, withValue } from '../../config/edit';
import { DEFAULT_WORK_DAYS, isAmong } from '../../quota/working-time';
import { flag } from '../../segments/option';
import { optionEntry } from './option-entry';
import type { Screen } from './screen';

const FROM_MONDAY = [...WEEKDAYS.slice(1), WEEKDAYS[0]];
const WORKS = flag('The weekly forecast expects work on this day, until it has learnt your hours', true);

export const workDaysScreen: Screen = (draft) => {
  const { workDays } = parseConfig(draft);
  const entries = FROM_MONDAY.map((day) => {
    const set = (isOn: unknown) => {
      const days = FROM_MONDAY.filter((each) => (each === day ? isOn : isAmong(workDays, each)));
      const isDefault = String(days) === String(DEFAULT_WORK_DAYS);
      return isDefault ? withoutValue(draft, ['workDays']) : withValue(draft, ['workDays'], days);
    };
    return optionEntry(day, WORKS, { current: isAmong(workDays, day), set });
  });
  return { title: 'Work days', keys: 'left/right change, esc back', entries };
};
