// A repository's config can name filter programs, which `git status` would run. A downloaded one must not get to.

interface Setting {
  scope: string;
  key: string;
  value: string;
}

/** The git command that lists every filter setting, with where it was made. */
export const LIST_FILTERS = ['config', '--show-scope', '-z', '--get-regexp', '^(filter|lfs\\.extension)\\.'];

const USERS_SCOPES = ['system', 'global', 'command'];
const LISTED_SETTING = /([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g;
/** A filter's setting, where `-c` can spell the filter's name. */
const FILTER_KEY = /^filter\.([\w .-]+)\.[\w-]+$/;

function parseSettings(listing: string): Setting[] {
  const matches = [...listing.matchAll(LISTED_SETTING)];
  return matches.map(([, scope = '', key = '', value = '']) => ({ scope, key, value }));
}

/**
 * Options that make git fail where it would need one of the repository's own filters. Merely switching a filter off
 * would have git compare unfiltered text, and report changes that aren't there.
 * Undefined where they can't all be blocked for sure.
 */
export function blockRepositoryFilters(listing: string): string[] | undefined {
  const settings = parseSettings(listing);
  const usersSettings = settings.filter(({ scope }) => USERS_SCOPES.includes(scope));
  const usersValues = new Map(usersSettings.map(({ key, value }) => [key, value]));

  const names = new Set<string>();
  for (const { scope, key, value } of settings) {
    // A repository may repeat the user's own setting, as after `git lfs install --local`.
    if (USERS_SCOPES.includes(scope) || usersValues.get(key) === value) continue;
    const name = FILTER_KEY.exec(key)?.[1];
    // Git LFS reads its extensions from the config itself, so they end up here too.
    if (!name) return undefined;
    names.add(name);
  }

  const overrides = [...names].flatMap((name) => [
    `filter.${name}.clean=`,
    `filter.${name}.smudge=`,
    `filter.${name}.process=`,
    `filter.${name}.required=true`,
  ]);
  return overrides.flatMap((override) => ['-c', override]);
}
