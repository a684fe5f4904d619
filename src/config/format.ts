// The config's format: its syntax, its version, and the migration of a file in an earlier one.

import type { Node } from 'jsonc-parser';
import { MESSAGE_KINDS, type MessageKind } from '../segments/message';
import { findName } from '../text/names';
import { commentOut, nodeIn, parseJsonText, propertiesOf, renameKey, type TextEdit, withEdits } from './json';

export const CONFIG_SYNTAX = { allowTrailingComma: true };

/** A config without a `version` is format 1. */
export const FIRST_VERSION = 1;
export const CONFIG_VERSION = 3;
export const VERSIONS = [FIRST_VERSION, 2, CONFIG_VERSION];

/** The keys of `words` that format 2 no longer has, with the keys that took their place. */
export const RENAMED_WORDS = { under: 'underPace', over: 'overPace', waiting: 'sessionsWait' };

/** Words that the bar no longer has. A config may keep its own text for them, which has no effect. */
// biome-ignore format: a list
export const RETIRED_WORDS = [
  'orLess', 'beforeTurn', 'since', 'overBudget', 'turnLeft', 'turnsLeft', 'thisTurn', 'lastTurn',
  'wouldCompact', 'mayCompact', 'backAt', 'isBack', 'tryInstead', 'tryForTurns', 'compactsSoon', 'justCompacted',
  'coldStart', 'probablyCold', 'coldAfterSwitch', 'startFresh', 'miss', 'shared', 'noticeForecast',
];

/** Before format 3 there was no `message` segment. Each of these segments showed these kinds of alert itself. */
const FORMER_SUBJECTS: Record<string, MessageKind[] | undefined> = {
  state: ['approval', 'error'],
  quota: ['quota', 'unsure', 'costly', 'reset'],
  dollars: ['costly'],
  context: ['context'],
  cache: ['cache'],
  sessions: ['sessions'],
  usage: ['budget'],
};

/** The kinds of message that take over from the segments of an earlier format's rows. */
export function messageKindsFor(segmentTypes: string[]): MessageKind[] {
  // Always include `guard`: it shows nothing unless the user has turned the guard on.
  const kinds = ['guard', ...segmentTypes.flatMap((type) => FORMER_SUBJECTS[type] ?? [])];
  return MESSAGE_KINDS.filter((kind) => kinds.includes(kind));
}

function versionOf(root: Node | undefined): number {
  const version: unknown = nodeIn(root, ['version'])?.value;
  return typeof version === 'number' ? version : FIRST_VERSION;
}

export const isFromNewerRelease = (root: Node | undefined) => versionOf(root) > CONFIG_VERSION;

/** Renames old `words` keys. If both keys are set, the one that format 1 ignored is commented out, not deleted. */
function wordMigration(text: string, root: Node | undefined): TextEdit[] {
  const words = propertiesOf(nodeIn(root, ['words']));
  const named = (key: string) => words.filter(({ name }) => findName(name, [key]));
  return Object.entries(RENAMED_WORDS).flatMap(([formerKey, presentKey]) => {
    const former = named(formerKey);
    if (former.length === 0) return [];
    const present = named(presentKey);
    const isOverridden = present.some(({ value }) => value.type !== 'null');
    if (isOverridden) return former.map(({ property }) => commentOut(text, property));
    return [
      ...present.map(({ property }) => commentOut(text, property)),
      ...former.map(({ property }) => renameKey(property, presentKey)),
    ];
  });
}

/**
 * Parses a stored config, renaming old `words` keys. Line numbers are kept, so errors point to the right line.
 * `version` is unchanged: the result is valid in format 1 too, and agy may still run an earlier release's bar.
 */
export function parseMigrated(stored: string) {
  const parsed = parseJsonText(stored, CONFIG_SYNTAX);
  const edits = versionOf(parsed.root) === FIRST_VERSION ? wordMigration(stored, parsed.root) : [];
  if (edits.length === 0) return { text: stored, ...parsed };
  const text = withEdits(stored, edits);
  return { text, ...parseJsonText(text, CONFIG_SYNTAX) };
}

// Other statuslines keep their layout in a list of objects, where we have `rows`. For such a file, suggesting the
// nearest of our keys for each of theirs would only mislead.

export const FOREIGN_CONFIG = "this is another statusline's config; see `agy-glance config import --help`";

function holdsObjects(node: Node): boolean {
  return node.type === 'array' && (node.children ?? []).some((item) => item.type === 'object' || holdsObjects(item));
}

export function isForeignConfig(root: Node | undefined): boolean {
  const properties = propertiesOf(root);
  // A key that starts with `ro` is taken for `rows` or a typo of it, such as `row`.
  const hasRows = properties.some(({ name }) => /^ro/i.test(name));
  return !hasRows && properties.some(({ value }) => holdsObjects(value));
}
