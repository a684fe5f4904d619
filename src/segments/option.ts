import * as z from 'zod/mini';
import { ANSI_NAMES } from '../look/color';
import { LANGUAGES } from '../text/words';

/** One thing that the user can set. The checks, the JSON Schema, the reference and the editor all follow from it. */
export interface Option<Value = unknown> {
  summary: string;
  fallback: Value;
  /** What a valid value is, for messages and the reference. */
  expects: string;
  /** The names that it takes, matched in any letter case. */
  names?: readonly string[];
  /** What it accepts besides `names`, such as "a hex colour". Shown in the error for an unknown name. */
  otherwise?: string;
  /** Every value that it takes, when those are few. */
  choices?: readonly Value[];
  /** Built on demand: a refresh pays only for the options in the user's file. */
  schema(): z.ZodMiniType;
}

export type Options = Record<string, Option>;
export type Values<Group extends Options> = { [Key in keyof Group]: Group[Key]['fallback'] };

const within = (low: number, high: number) => z.number().check(z.gte(low), z.lte(high));

export function choice<const Name extends string>(
  summary: string,
  names: readonly Name[],
  fallback: NoInfer<Name>,
): Option<Name> {
  return { summary, fallback, names, choices: names, expects: names.join(', '), schema: () => z.enum(names) };
}

export function someOf<const Name extends string>(
  summary: string,
  names: readonly Name[],
  fallback: readonly NoInfer<Name>[],
): Option<readonly Name[]> {
  return { summary, fallback, names, expects: `a list of ${names.join(', ')}`, schema: () => z.array(z.enum(names)) };
}

export function flag(summary: string, fallback: boolean): Option<boolean> {
  return { summary, fallback, choices: [false, true], expects: 'true or false', schema: () => z.boolean() };
}

export function number(summary: string, low: number, high: number): Option<number | undefined>;
export function number(summary: string, low: number, high: number, fallback: number): Option<number>;
export function number(summary: string, low: number, high: number, fallback?: number): Option<number | undefined> {
  return { summary, fallback, expects: `a number from ${low} to ${high}`, schema: () => within(low, high) };
}

export function wholeNumber(summary: string, low: number, high: number, fallback: number): Option<number> {
  const schema = () => within(low, high).check(z.multipleOf(1));
  return { summary, fallback, expects: `a whole number from ${low} to ${high}`, schema };
}

export function numbers(summary: string, low: number, high: number, fallback: number[]): Option<number[]> {
  const expects = `a list of numbers from ${low} to ${high}`;
  return { summary, fallback, expects, schema: () => z.array(within(low, high)) };
}

export function oneOfNumbers(summary: string, choices: number[], fallback: number): Option<number> {
  return { summary, fallback, choices, expects: choices.join(' or '), schema: () => z.literal(choices) };
}

export function text(summary: string): Option<string | undefined> {
  return { summary, fallback: undefined, expects: 'text', schema: () => z.string() };
}

/** An override for a UI string. Unknown `{placeholders}` are rejected, because a typo would silently hide a value. */
export function template(english: string): Option<string | undefined> {
  const values = english.match(/\{\w+\}/g) ?? [];
  const allowed = ['[^{]', ...values.map((value) => value.replace(/[{}]/g, '\\$&'))];
  return {
    summary: `In English: ${english}`,
    fallback: undefined,
    expects: values.length > 0 ? `text with only ${values.join(' and ')} in braces` : 'text without braces',
    schema: () => z.string().check(z.regex(new RegExp(`^(${allowed.join('|')})*$`))),
  };
}

export function color(summary: string): Option<string | undefined> {
  return {
    summary,
    fallback: undefined,
    names: ANSI_NAMES,
    otherwise: 'a hex colour, such as #ff8800',
    expects: `#rrggbb, #rgb or ${ANSI_NAMES.join(', ')}`,
    schema: () => z.string().check(z.regex(new RegExp(`^(#([0-9a-fA-F]{3}){1,2}|${ANSI_NAMES.join('|')})$`))),
  };
}

/** One of our languages. A region may follow, as in `pt-BR`, because people write it so. */
export function language(summary: string): Option<string> {
  const names = [...LANGUAGES, 'auto'];
  const pattern = `^((${LANGUAGES.join('|')})([-_][A-Za-z]+){0,2}|auto)$`;
  const schema = () => z.string().check(z.regex(new RegExp(pattern)));
  return { summary, fallback: 'en', names, choices: names, expects: names.join(', '), schema };
}

export function defaultsOf<Group extends Options>(group: Group): Values<Group> {
  const entries = Object.entries(group).map(([key, option]) => [key, option.fallback]);
  return Object.fromEntries(entries);
}

/** What every segment takes, besides its own options. */
export const COMMON = {
  label: text('A word before the value, in place of the usual one; "" for none'),
  icon: text('A symbol before the label'),
  fg: color('Text colour, while there is no alert'),
  bg: color('Background colour, while there is no alert'),
  priority: number('When room runs out, the lowest goes first', 0, 100),
  maxWidth: number('The most cells that its text may take', 1, 1000),
};
export type CommonOptions = Values<typeof COMMON>;
