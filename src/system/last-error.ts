import { statePath } from './paths';
import { defineStore } from './store';

interface LastError {
  at: number;
  during: string;
  message: string;
}

/** Version 1 is dropped and not migrated, because its messages could contain private paths. */
const lastErrors = defineStore<LastError>({
  version: 2,
  isIntact: ({ at, message }) => typeof at === 'number' && typeof message === 'string',
});

export const lastErrorFile = () => statePath('last-error.json');

/** Saves a failure for `doctor`, whose report users post in public. `message` must not quote paths or user data. */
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
  // After a failed spawn, `syscall` is "spawn /path/to/program".
  const [call] = syscall?.split(' ') ?? [];
  return call ? `${code} in ${call}` : (code ?? name);
}

/** Saves an error that was caught so that the bar could still be drawn. */
export const noteError = (during: string, error: unknown) => noteFailure(during, describeError(error));

/** Runs an optional step. If it throws, the error is saved for `doctor` and the result is undefined. */
export function attempt<T>(during: string, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    noteError(during, error);
    return undefined;
  }
}

export const readLastError = () => lastErrors.read(lastErrorFile());
