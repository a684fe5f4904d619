// The `command` segment's commands run in the background, and the bar shows what they last printed.

import { hashOf } from '../basics/hash';
import { SECOND } from '../basics/time';
import type { Piece } from '../look/pieces';
import { styledPieces } from '../look/pieces';
import type { ParsedPayload } from '../payload/parse';
import type { UserCommand } from '../segments/facts';
import type { JobResult } from '../system/cache';
import {
  type CacheJob,
  cacheFile,
  isDue,
  readCache,
  readCaches,
  readFailures,
  renewInBackground,
} from '../system/cache';
import type { PrivateInput } from '../system/jobs';
import { problemWith, runUserCommand } from '../system/run';
import { sanitizerFor } from '../text/sanitize';

export interface CommandJob extends CacheJob {
  kind: 'command';
  run: string;
  input: string;
}

interface CommandResult {
  output: Piece[];
  /** The failing exit code of a run that printed nothing. Unlike a job's failure, this causes no backoff. */
  problem?: string;
}

const prefixFor = (run: string) => `command-${hashOf(run)}-`;

/** What a command last printed. If `input` (its stdin) is given, also reruns it once its interval has passed. */
export function commandOutput(command: UserCommand, parsed: ParsedPayload, now: number, input?: () => string): Piece[] {
  const { run, interval, timeout } = command;
  const { folder, secrets, sanitize } = parsed;
  const file = cacheFile(prefixFor(run) + hashOf(folder ?? ''));
  const cached = readCache<CommandResult>(file);
  const renewal = { kind: 'command', file, timeout: timeout * SECOND } as const;
  if (input && isDue(renewal, cached, { now, freshFor: interval * SECOND })) {
    const job: CommandJob = { ...renewal, run, input: input() };
    renewInBackground(job, cached, { folder, secrets });
  }
  return (cached?.value.output ?? []).map((piece) => ({ ...piece, text: sanitize(piece.text) }));
}

/** Why a command's latest run went wrong, in whichever folder that was. */
export function lastFailure(run: string): string | undefined {
  const finished = readCaches<CommandResult>(prefixFor(run));
  const runs = [
    ...finished.map(({ startedAt, value }) => ({ startedAt, failure: value.problem })),
    ...readFailures(prefixFor(run)),
  ];
  return runs.sort((a, b) => b.startedAt - a.startedAt)[0]?.failure;
}

/** Runs in the worker. */
export async function runCommandJob(job: CommandJob, input: PrivateInput): Promise<JobResult<CommandResult>> {
  const { folder, secrets = [] } = input;
  const outcome = await runUserCommand(job.run, { folder, input: job.input, timeout: job.timeout });
  if (outcome.failure) return { failure: outcome.failure };
  const sanitize = sanitizerFor(secrets);
  const line = outcome.output.split(/\r?\n/).find((each) => sanitize(each).trim() !== '');
  // A command that has something to show may use its exit code as it likes.
  return { value: line ? { output: styledPieces(line, sanitize) } : { output: [], problem: problemWith(outcome) } };
}
