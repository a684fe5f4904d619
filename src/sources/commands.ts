// The `command` segment's commands run in the background, and the bar shows what they last printed.
import type { Piece } from '../look/pieces';
import { styledPieces } from '../look/styled-output';
import type { Parsed } from '../payload/parse';
import type { UserCommand } from '../segments/facts';
import { listFolder } from '../system/files';
import { type PrivateInput, type Renewal, startRenewal } from '../system/jobs';
import { statePath } from '../system/paths';
import { problemWith, runUserCommand } from '../system/shell';
import { defineStore } from '../system/store';
import { keyOf } from '../text/key';
import { sanitizerFor } from '../text/sanitize';
import { SECOND } from '../text/time';

export interface CommandJob extends Renewal {
  kind: 'command';
  run: string;
  input: string;
}

interface CommandResult {
  startedAt: number;
  output: Piece[];
  /** Why the last run went wrong, if it did. */
  failure?: string;
}

const results = defineStore<CommandResult>({
  version: 1,
  isIntact: ({ startedAt, output }) => typeof startedAt === 'number' && Array.isArray(output),
});

const prefixFor = (run: string) => `command-${keyOf(run)}-`;
const resultFile = (run: string, folder = '') => statePath('cache', `${prefixFor(run)}${keyOf(folder)}.json`);

export function lastOutput(run: string, { folder, sanitize }: Parsed): Piece[] {
  const pieces = results.read(resultFile(run, folder))?.output ?? [];
  return pieces.map((piece) => ({ ...piece, text: sanitize(piece.text) }));
}

/** Why a command's latest run went wrong, in whichever folder that was. */
export function lastFailure(run: string): string | undefined {
  const found = listFolder(statePath('cache'))
    .filter((name) => name.startsWith(prefixFor(run)) && name.endsWith('.json'))
    .flatMap((name) => results.read(statePath('cache', name)) ?? []);
  return found.sort((a, b) => b.startedAt - a.startedAt)[0]?.failure;
}

/** Starts a command again once its interval has passed. `input` gives its stdin. */
export function startIfDue({ run, interval, timeout }: UserCommand, { folder, secrets }: Parsed, input: () => string) {
  const result = resultFile(run, folder);
  const last = results.read(result);
  if (last && Math.abs(Date.now() - last.startedAt) < interval * SECOND) return;
  const job: CommandJob = { kind: 'command', result, run, input: input(), timeout: timeout * SECOND };
  startRenewal(job, { folder, secrets });
}

/** Runs in the worker. */
export async function performCommandJob(job: CommandJob, { folder, secrets = [] }: PrivateInput): Promise<void> {
  const startedAt = Date.now();
  const outcome = await runUserCommand(job.run, { folder, input: job.input, timeout: job.timeout });
  if (outcome.failure) {
    results.write(job.result, { startedAt, output: results.read(job.result)?.output ?? [], failure: outcome.failure });
    return;
  }
  const sanitize = sanitizerFor(secrets);
  const line = outcome.output.split(/\r?\n/).find((each) => sanitize(each).trim() !== '');
  const output = line ? styledPieces(line, sanitize) : [];
  // A command that has something to show may use its exit code as it likes.
  results.write(job.result, { startedAt, output, failure: line ? undefined : problemWith(outcome) });
}
