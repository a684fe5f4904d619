import { Failure } from '../basics/failure';

/** Asks a question that takes a yes or a no. */
export async function ask(message: string, initialValue = true): Promise<boolean> {
  // Loaded late, because setting it up would slow every other command by a fifth.
  const { confirm } = await import('@clack/prompts');
  const answer = await confirm({ message, initialValue });
  if (typeof answer !== 'boolean') throw new Failure('Cancelled. Nothing was changed.');
  return answer;
}
