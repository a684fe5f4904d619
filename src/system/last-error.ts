import { statePath } from './paths';
import { defineStore } from './store';

interface LastError {
  at: number;
  during: string;
  message: string;
}

/** Format 1 could hold a path, so it has no migration. */
const lastErrors = defineStore<LastError>({
  version: 2,
  isIntact: ({ at, message }) => typeof at === 'number' && typeof message === 'string',
});

export const lastErrorFile = () => statePath('last-error.json');

/** Keeps a failure for `doctor`, whose report is public. So the message must be our own words alone. */
export function noteFailure(during: string, message: string): void {
  try {
    lastErrors.write(lastErrorFile(), { at: Date.now(), during, message });
  } catch {
    // The state folder itself is failing, which doctor finds out on its own.
  }
}

/** The kind of an error. Its message can quote paths and data, so that is left out. */
export function describeError(error: unknown): string {
  const { code, name = 'an unknown error', syscall } = Object(error) as Partial<NodeJS.ErrnoException>;
  // For a failed start, the call is followed by the program's path.
  const [call] = syscall?.split(' ') ?? [];
  return call ? `${code} in ${call}` : (code ?? name);
}

/** Keeps an error that the bar swallowed. */
export const noteError = (during: string, error: unknown) => noteFailure(during, describeError(error));

/** Runs a step that the bar can do without. */
export function attempt<T>(during: string, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    noteError(during, error);
    return undefined;
  }
}

export const readLastError = () => lastErrors.read(lastErrorFile());
