import type * as z from 'zod/mini';
import { ANSI_NAMES } from '../look/color';

/** One thing that the user can set. The checks, the JSON Schema, the reference and the editor all follow from it. */
export interface Setting<Value = unknown> {
  summary: string;
  fallback: Value;
  /** What a valid value is, for messages and the reference. */
  expects: string;
  /** The names that it takes, matched in any letter case. */
  names?: readonly string[];
  /** What it takes besides those names, for the message about an unknown one. */
  otherwise?: string;
  /** Every value that it takes, when those are few. */
  choices?: readonly Value[];
  /** Built on demand: a refresh pays only for the settings in the user's file. */
  schema(): z.ZodMiniType;
}

/** zod is set up on first use, so a refresh without a config doesn't pay for it. */
const schemas = () => (require('../config/schemas') as typeof import('../config/schemas')).builders;

export type Settings = Record<string, Setting>;
export type Values<Group extends Settings> = { [Key in keyof Group]: Group[Key]['fallback'] };

export function choice<const Name extends string>(
  summary: string,
  names: readonly Name[],
  fallback: NoInfer<Name>,
): Setting<Name> {
  return { summary, fallback, names, choices: names, expects: names.join(', '), schema: () => schemas().oneOf(names) };
}

export function someOf<const Name extends string>(summary: string, names: readonly Name[]): Setting<readonly Name[]> {
  return {
    summary,
    fallback: names,
    names,
    expects: `a list of ${names.join(', ')}`,
    schema: () => schemas().listOf(schemas().oneOf(names)),
  };
}

export function flag(summary: string, fallback: boolean): Setting<boolean> {
  return { summary, fallback, choices: [false, true], expects: 'true or false', schema: () => schemas().flag() };
}

export function number(summary: string, low: number, high: number): Setting<number | undefined>;
export function number(summary: string, low: number, high: number, fallback: number): Setting<number>;
export function number(summary: string, low: number, high: number, fallback?: number): Setting<number | undefined> {
  return { summary, fallback, expects: `a number from ${low} to ${high}`, schema: () => schemas().within(low, high) };
}

export function numbers(summary: string, low: number, high: number, fallback: number[]): Setting<number[]> {
  return {
    summary,
    fallback,
    expects: `a list of numbers from ${low} to ${high}`,
    schema: () => schemas().listOf(schemas().within(low, high)),
  };
}

export function oneOfNumbers(summary: string, choices: number[], fallback: number): Setting<number> {
  return { summary, fallback, choices, expects: choices.join(' or '), schema: () => schemas().exactly(choices) };
}

export function text(summary: string): Setting<string | undefined> {
  return { summary, fallback: undefined, expects: 'text', schema: () => schemas().text() };
}

export function color(summary: string): Setting<string | undefined> {
  return {
    summary,
    fallback: undefined,
    names: ANSI_NAMES,
    otherwise: 'a hex colour, such as #ff8800',
    expects: `#rrggbb, #rgb or ${ANSI_NAMES.join(', ')}`,
    schema: () => schemas().text(new RegExp(`^(#([0-9a-fA-F]{3}){1,2}|${ANSI_NAMES.join('|')})$`)),
  };
}

export function fallbacksOf<Group extends Settings>(group: Group): Values<Group> {
  const values: Record<string, unknown> = {};
  for (const key in group) values[key] = group[key]?.fallback;
  return values as Values<Group>;
}
