import { clean } from '../text/clean';
import { statePath } from './paths';
import { readRecord, writeRecord } from './records';

interface LastError {
  at: number;
  during: string;
  message: string;
}

export const lastErrorFile = () => statePath('last-error.json');

/** Keeps an error that the bar swallowed, for `doctor`. */
export function noteError(during: string, error: unknown): void {
  // Node quotes paths and data in its messages, and those may be personal.
  const message = clean(error instanceof Error ? error.message : String(error)).replace(/ ?['"].*/, '');
  try {
    writeRecord(lastErrorFile(), { at: Date.now(), during, message } satisfies LastError);
  } catch {
    // The state folder itself is failing, which doctor finds out on its own.
  }
}

/** Runs a step that the bar can do without. */
export function attempt<T>(during: string, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    noteError(during, error);
    return undefined;
  }
}

export function readLastError(): LastError | undefined {
  return readRecord<LastError>(
    lastErrorFile(),
    ({ at, message }) => typeof at === 'number' && typeof message === 'string',
  );
}
