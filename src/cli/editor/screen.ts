// What the editor's screens are made of. The draft is the config's text as edited so far, so that its comments survive.

import { flag, type Option } from '../../segments/option';
import { findName } from '../../text/names';
import { parseAmount } from '../../text/numbers';
import { clean } from '../../text/sanitize';

/** What a key press asks for. */
export interface Action {
  draft?: string;
  open?: Screen;
  back?: boolean;
  /** The cursor's position after the action. */
  cursor?: number;
  ask?: Question;
  finish?: 'save' | 'cancel';
}

/** A line of text to type. `apply` gives the new draft, or throws why it can't. */
export interface Question {
  prompt: string;
  answer: string;
  apply(answer: string): string;
}

export interface MenuItem {
  label: string;
  value?: string;
  help?: string;
  /** The draft that the bars show while the cursor is here. */
  preview?: () => string;
  keys: Partial<Record<string, () => Action>>;
}

interface Page {
  title: string;
  /** Shown at the bottom, such as `enter edit, esc back`. */
  keyHints: string;
  entries: MenuItem[];
  /** A list to pick from. Typing filters it, so no letter is a shortcut there. */
  isList?: boolean;
}

export type Screen = (draft: string) => Page;

/** An option's value in the draft. `set` gives the new draft, and undefined restores the default. */
interface Binding {
  current: unknown;
  set(value: unknown): string;
}

function displayed(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return clean(String(value ?? ''));
}

function parseAnswer(answer: string, option: Option): unknown {
  const meanings = [findName(answer, option.names ?? []) ?? answer, parseAmount(answer) ?? Number(answer)];
  const value = meanings.find((meaning) => option.schema().safeParse(meaning).success);
  if (value === undefined) throw new Error(`Expected ${option.expects}.`);
  return value;
}

/** The entry for an option. The user picks from its values if it has a fixed set, and otherwise types one. */
export function optionEntry(label: string, option: Option, { current, set }: Binding): MenuItem {
  const { choices, summary, expects } = option;
  const line = { label, value: displayed(current), help: summary.replaceAll('`', '') };
  if (!choices) {
    const apply = (answer: string) => set(answer === '' ? undefined : parseAnswer(answer, option));
    const prompt = `${label} (${expects}; empty for the default)`;
    return { ...line, keys: { return: () => ({ ask: { prompt, answer: displayed(current), apply } }) } };
  }

  const position = choices.indexOf(current);
  const step = (by: number) => (): Action => ({ draft: set(choices.at((position + by) % choices.length)) });
  const list: Screen = () => ({
    title: label,
    keyHints: 'enter choose, esc back',
    isList: true,
    entries: choices.map((choice) => ({
      label: displayed(choice),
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

/** For an option that is a list of names: a switch for each of them. */
export function switchEntries(
  label: string,
  option: Option,
  { current, set }: Binding,
  help = (_name: string) => option.summary,
): MenuItem[] {
  const { names = [] } = option;
  const isChosen = (name: string) => [current].flat().includes(name);
  return names.map((name) => {
    const chosenWith = (isOn: unknown) => names.filter((each) => (each === name ? isOn : isChosen(each)));
    return optionEntry(`${label} ${name}`, flag(help(name), true), {
      current: isChosen(name),
      set: (isOn) => set(chosenWith(isOn)),
    });
  });
}
