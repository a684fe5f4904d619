// Turns a label, a slug or a number into a model.

import { memoize } from '../basics/collections';
import { MODELS, type ModelFacts } from './table';

const EFFORTS = ['minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'thinking'];
/** agy has three names for `xhigh`. */
const EXTRA_HIGH = /^extra( high)?$/;

/** Takes a label such as `Gemini 4 Neon (High)` apart. Any other bracket, as in `Orchestrator (Carbon)`, is part of the name. */
export function splitLabel(label: string): { name: string; effort?: string } {
  const [, beforeBracket = label, bracket = ''] = /^(.*) \(([^(]*)\)$/.exec(label) ?? [];
  const effort = EFFORTS.find((word) => word === bracket.toLowerCase().replace(EXTRA_HIGH, 'xhigh'));
  return { name: effort ? beforeBracket : label, effort };
}

/** A label without its effort, letter case and punctuation: `Gemini 3.1 Pro (High)` is `gemini-3-1-pro`. */
export function modelKey(label: string): string {
  return splitLabel(label.trim())
    .name.toLowerCase()
    .replace(/[\s._()-]+/g, '-')
    .replace(/(-preview)?-?$/, '');
}

const SLUG = /^[a-z][a-z\d.]*(-[a-z\d.]+)+$/;
/** Words in a slug that name one of Google's routes to the model, and not the model. */
const ROUTE_WORDS = /-(default|agent|preview|tiered|trial|control|[a-z])(?=-|$)/g;

const capitalized = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** `claude-opus-5-5-medium` is `Claude Opus 5.5 (Medium)`. */
function labelOfSlug(slug: string): string {
  const words = slug
    .replace(ROUTE_WORDS, '')
    .replace(/\b(\d)-(\d)\b/, '$1.$2')
    .split('-');
  const effort = EFFORTS.includes(words.at(-1) ?? '') ? ` (${capitalized(words.pop() ?? '')})` : '';
  const name = words.map((word) => (/^(gpt|oss|\d+b)$/.test(word) ? word.toUpperCase() : capitalized(word))).join(' ');
  return name.replace('GPT ', 'GPT-') + effort;
}

const plain = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, '');

function factsSpelled(text: string): ModelFacts | undefined {
  const wanted = plain(splitLabel(text).name);
  return MODELS.find(({ name, spellings = [] }) => [name, ...spellings].some((each) => plain(each) === wanted));
}

export interface NamedModel {
  /** As agy shows it. */
  name: string;
  /** The same for every spelling and effort of a model. Its price, its drain rate and its cache go by this. */
  key: string;
  effort?: string;
  /** Its name in the table of models, where it has a row. */
  usualName: string;
  /** The name by which `spentBy` finds the quota that its calls draw on. */
  spendsAs: string;
}

const UNNAMED = 'Unnamed model';

/** The model that a label or a slug means. */
export const modelNamed = memoize((name: string): NamedModel => {
  const label = SLUG.test(name) ? labelOfSlug(name) : name;
  const facts = factsSpelled(name) ?? factsSpelled(label);
  const usualName = facts?.name ?? name;
  // agy's background models, which have no name, are Gemini's.
  const spendsAs = name.startsWith(UNNAMED) ? 'gemini' : (facts?.runsOn ?? name);
  const key = modelKey(facts?.runsOn ?? facts?.name ?? label);
  return { name, key, effort: splitLabel(label).effort, usualName, spendsAs };
});

function modelOfSlug(slug: string): NamedModel {
  const spelled = MODELS.find(({ spellings }) => spellings?.includes(slug));
  return modelNamed(spelled?.name ?? labelOfSlug(slug));
}

/** A file knows a model by its number. Its label is what the user sees in agy, but not every file has one. */
export function modelNumbered(number: number, { label, slug }: { label?: string; slug?: string } = {}): NamedModel {
  if (label) return modelNamed(label);
  const facts = MODELS.find(({ numbers }) => numbers?.includes(number));
  const byNumber = facts && modelNamed(facts.name);
  const bySlug = slug ? modelOfSlug(slug) : undefined;
  // A slug can add the effort. But it can also be a mere route, such as `gemini-pro-default`, so the number decides.
  if (byNumber && bySlug?.key !== byNumber.key) return byNumber;
  return bySlug ?? modelNamed(`${UNNAMED} ${number}`);
}

/** The words after these tell the model well enough. */
const BRANDS = ['Gemini', 'Claude'];

/** The name without its brand. A whole number goes too, because `4 Argon` would read as a count. */
export function wordsWithoutBrand(name: string): string[] {
  const [brand = '', ...rest] = name.split(' ');
  if (!BRANDS.includes(brand) || rest.length < 2) return [brand, ...rest];
  return /^\d+$/.test(rest[0] ?? '') ? rest.slice(1) : rest;
}

/** A label as short as it can be while the user still finds it in agy's list: `Hydrogen (Low)`. */
export function shortLabel(label: string): string {
  const { name } = splitLabel(label);
  return wordsWithoutBrand(name).join(' ') + label.slice(name.length);
}
