/** What is left of a name without letter case, accents and separators: `Rosé Pine` is `rosepine`. */
export function fold(name: string): string {
  return name
    .normalize('NFD')
    .replace(/[\u0300-\u036f\s_-]/g, '')
    .toLowerCase();
}

/** The known name that the user meant, however they capitalised or hyphenated it. */
export function findName<Name extends string>(typed: string, names: readonly Name[]): Name | undefined {
  if (names.includes(typed as Name)) return typed as Name;
  const folded = fold(typed);
  return names.find((name) => fold(name) === folded);
}

function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);
  let twoAbove = above;
  for (let row = 0; row < from.length; row++) {
    const current = [row + 1];
    for (let column = 0; column < to.length; column++) {
      const replace = (above[column] ?? 0) + (from[row] === to[column] ? 0 : 1);
      const isSwap = from[row] === to[column - 1] && from[row - 1] === to[column];
      const swap = isSwap ? (twoAbove[column - 1] ?? 0) + 1 : Infinity;
      current.push(Math.min(replace, swap, (above[column + 1] ?? 0) + 1, (current[column] ?? 0) + 1));
    }
    twoAbove = above;
    above = current;
  }
  return above[to.length] ?? 0;
}

/** The remedy for a name that isn't known: the nearest one, or else all of them. */
export function suggest(typed: string, names: readonly string[]): string {
  const folded = fold(typed.slice(0, 40));
  const distance = (name: string) =>
    folded.length > 2 && fold(name).includes(folded) ? 1 : editDistance(folded, fold(name));
  // Swapped letters keep the length, so of two near names the one as long as the typo is the likelier.
  const gap = (name: string) => Math.abs(name.length - typed.length);
  const [nearest] = names
    .map((name) => ({ name, edits: distance(name) }))
    .sort((a, b) => a.edits - b.edits || gap(a.name) - gap(b.name));
  return nearest && nearest.edits <= Math.max(2, folded.length / 3)
    ? `Did you mean "${nearest.name}"?`
    : `Use one of: ${names.join(', ')}.`;
}
