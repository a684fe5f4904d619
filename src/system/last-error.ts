import { statePath } from './paths';
import { readRecord, writeRecord } from './store';

interface LastError {
  at: number;
  during: string;
  message: string;
}

export const lastErrorFile = () => statePath('last-error.json');

/** Keeps a failure for `doctor`, whose report is public. So the message must be our own words alone. */
export function noteFailure(during: string, message: string): void {
  try {
    writeRecord(lastErrorFile(), { at: Date.now(), during, message } satisfies LastError);
  } catch {
    // The state folder itself is failing, which doctor finds out on its own.
  }
}

/** Keeps the kind of an error that the bar swallowed. Its message can quote paths and data, so that is left out. */
export function noteError(during: string, error: unknown): void {
  const { code, name = 'an unknown error', syscall } = Object(error) as Partial<NodeJS.ErrnoException>;
  // For a failed start, the call is followed by the program's path.
  const [call] = syscall?.split(' ') ?? [];
  noteFailure(during, call ? `${code} in ${call}` : (code ?? name));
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
