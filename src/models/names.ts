// Resolves a model from its label (`Gemini 4 Neon (High)`), slug (`gemini-4-neon-high`) or numeric id.

import { memoize } from '../basics/collections';
import { MODELS, type ModelFacts } from './table';

const EFFORTS = ['minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'thinking'];
/** agy also writes `xhigh` as "Extra" or "Extra High". */
const EXTRA_HIGH = /^extra( high)?$/;

/** Splits `Gemini 4 Neon (High)` into name and effort. Other brackets, as in `(Carbon)`, stay in the name. */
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
/** Parts of a slug that describe Google's routing or experiments, and not the model itself. */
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

function findInTable(text: string): ModelFacts | undefined {
  const wanted = plain(splitLabel(text).name);
  return MODELS.find(({ name, spellings = [] }) => [name, ...spellings].some((each) => plain(each) === wanted));
}

export interface NamedModel {
  /** As agy shows it. */
  name: string;
  /** The same for every spelling and effort of a model. Prices, drain rates and cache data are keyed by it. */
  key: string;
  effort?: string;
  /** Its name in `MODELS`, or `name` if it is not listed. */
  usualName: string;
  /** The name to pass to `spentBy` (quota/families.ts) to find the buckets that its calls spend. */
  spendsAs: string;
}

const UNNAMED = 'Unnamed model';

/** The model that a label or a slug means. */
export const modelNamed = memoize((name: string): NamedModel => {
  const label = SLUG.test(name) ? labelOfSlug(name) : name;
  const facts = findInTable(name) ?? findInTable(label);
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

/** Resolves the numeric id in a conversation file. A label wins if the file has one, since the user sees it in agy. */
export function modelNumbered(number: number, { label, slug }: { label?: string; slug?: string } = {}): NamedModel {
  if (label) return modelNamed(label);
  const facts = MODELS.find(({ numbers }) => numbers?.includes(number));
  const byNumber = facts && modelNamed(facts.name);
  const bySlug = slug ? modelOfSlug(slug) : undefined;
  // Prefer the slug when it agrees with the number, because it may add the effort. Otherwise trust the number:
  // the slug may be only a routing alias, such as `gemini-pro-default`.
  if (byNumber && bySlug?.key !== byNumber.key) return byNumber;
  return bySlug ?? modelNamed(`${UNNAMED} ${number}`);
}

/** Prefixes that can be dropped without making a model name ambiguous. */
const BRANDS = ['Gemini', 'Claude'];

/** The words of a name without its brand. An integer version is dropped too, as `4 Argon` would read as a count. */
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
