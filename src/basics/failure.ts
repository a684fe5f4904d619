/** The exit code for wrong command-line usage. */
export const EXIT_USAGE = 2;

/** An error for the user: its message gives the cause and the remedy. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode = 1,
  ) {
    super(message);
  }
}

/** Prefix of the error line printed in place of the bar. `init` and `doctor` look for it to detect a broken bar. */
export const COMPLAINT_PREFIX = 'agy-glance: ';
