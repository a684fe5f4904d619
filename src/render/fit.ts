export interface Candidate {
  priority: number;
  /** The width of each form, frame included, widest first. */
  widths: number[];
  /** The last form that is still comfortable. Those after it are only used to make room for a peer. */
  comfortable: number;
}

/** Blocks from this priority up are what the bar is for; those above 100 are alerts. */
const ESSENTIAL = 70;
const tierOf = ({ priority }: Candidate) => Number(priority > 100) + Number(priority >= ESSENTIAL);

interface Choice {
  candidate: Candidate;
  form: number;
}

/** The cells that it takes to go to the next wider form. */
const costToGrow = ({ candidate: { widths }, form }: Choice) => (widths[form - 1] ?? Infinity) - (widths[form] ?? 0);
const isCramped = ({ candidate, form }: Choice) => form > candidate.comfortable;
const higherTierFirst = (a: Choice, b: Choice) => tierOf(b.candidate) - tierOf(a.candidate);

/**
 * Chooses a form for each candidate, or undefined to drop it, so that together they fit the room.
 * Blocks are admitted by priority in their shortest forms, and then grow into what is left.
 */
export function fit(candidates: Candidate[], room: number): (number | undefined)[] {
  const choices = candidates.map((candidate) => ({ candidate, form: candidate.widths.length - 1 }));
  const admitted = new Set<Choice>();
  let free = room;

  const grow = (choice: Choice): boolean => {
    const cost = costToGrow(choice);
    if (cost > free) return false;
    free -= cost;
    choice.form--;
    return true;
  };
  const makeComfortable = (): boolean => {
    for (const choice of admitted) while (isCramped(choice) && grow(choice));
    return ![...admitted].some(isCramped);
  };

  let tier = Infinity;
  for (const choice of choices.toSorted((a, b) => b.candidate.priority - a.candidate.priority)) {
    // A lesser tier gets only the room that the one above can spare in comfort.
    if (tierOf(choice.candidate) < tier && !makeComfortable()) break;
    tier = tierOf(choice.candidate);
    const width = choice.candidate.widths[choice.form] ?? 0;
    if (width > free) break;
    free -= width;
    admitted.add(choice);
  }
  makeComfortable();

  // One step each, so that no block stays bare beside a lavish one; then all the way, from the left.
  const inRow = choices.filter((choice) => admitted.has(choice) && choice.form > 0);
  for (const choice of inRow.toSorted((a, b) => higherTierFirst(a, b) || costToGrow(a) - costToGrow(b))) grow(choice);
  for (const choice of inRow.toSorted(higherTierFirst)) while (grow(choice));
  return choices.map((choice) => (admitted.has(choice) ? choice.form : undefined));
}
