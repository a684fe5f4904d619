import type { Option } from '../../segments/option';
import { clean } from '../../text/clean';
import { findName } from '../../text/names';
import type { Action, Entry, Screen } from './screen';

/** How one setting is read from a draft and written to it. Undefined goes back to the default. */
export interface Binding {
  current: unknown;
  set(value: unknown): string;
}

const show = (value: unknown) => (typeof value === 'boolean' ? (value ? 'on' : 'off') : clean(String(value ?? '')));

function parseAnswer(answer: string, setting: Option): unknown {
  const readings = [findName(answer, setting.names ?? []) ?? answer, Number(answer)];
  const value = readings.find((reading) => setting.schema().safeParse(reading).success);
  if (value === undefined) throw new Error(`Expected ${setting.expects}.`);
  return value;
}

/** A line for any setting: a list to move through where it has few values, else text to type. */
export function optionEntry(label: string, setting: Option, { current, set }: Binding): Entry {
  const { choices, summary, expects } = setting;
  const line = { label, value: show(current), help: summary.replaceAll('`', '') };
  if (!choices) {
    const apply = (answer: string) => set(answer === '' ? undefined : parseAnswer(answer, setting));
    const prompt = `${label} (${expects}; empty for the default)`;
    return { ...line, keys: { return: () => ({ ask: { prompt, answer: show(current), apply } }) } };
  }

  const position = choices.indexOf(current);
  const step = (by: number) => (): Action => ({ draft: set(choices.at((position + by) % choices.length)) });
  const list: Screen = () => ({
    title: label,
    keys: 'enter choose, esc back',
    entries: choices.map((choice) => ({
      label: show(choice),
      value: choice === current ? '(now)' : '',
      help: line.help,
      preview: () => set(choice),
      keys: { return: () => ({ draft: set(choice), back: true }) },
    })),
  });
  const enter = choices.length > 2 ? () => ({ open: list, cursor: Math.max(0, position) }) : step(1);
  return {
    ...line,
    value: `< ${line.value} >`,
    keys: { left: step(-1), right: step(1), space: step(1), return: enter },
  };
}
