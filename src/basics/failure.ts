export const USAGE = 2;

/** An error for the user: its message gives the cause and the remedy. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode = 1,
  ) {
    super(message);
  }
}
