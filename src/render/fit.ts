/** A form as fitting sees it. Its width includes the block's frame. */
interface Step {
  rung: number;
  width: number;
}

/**
 * Climbs down the ladder: takes the forms of all blocks by their rungs, until the next one doesn't fit.
 * Gives the position of each block's form, or undefined where even its shortest was not reached.
 */
export function fit(blocks: Step[][], room: number): (number | undefined)[] {
  const steps = blocks.flatMap((forms, block) =>
    forms.map(({ rung, width }, form) => ({ rung, block, form, extra: width - (forms[form - 1]?.width ?? 0) })),
  );
  // Among equal rungs, a block's shorter form goes before any block's wider one, and then left goes before right.
  steps.sort((a, b) => b.rung - a.rung || a.form - b.form);

  const chosen: (number | undefined)[] = blocks.map(() => undefined);
  let free = room;
  for (const { block, form, extra } of steps) {
    if (extra > free) break;
    free -= extra;
    chosen[block] = form;
  }
  return chosen;
}
