// The background process. It does one job, named by its claim file, and ends on its own deadline.
import { existsSync, truncateSync } from 'node:fs';
import { type CommandResult, readCommandResult } from '../sources/commands';
import { saveResult } from '../sources/git/cache';
import { readStatus } from '../sources/git/status';
import { userEnvironment } from '../system/environment';
import { remove } from '../system/files';
import { GRACE_MS, type Job, PRIVATE_VARIABLE } from '../system/job';
import { noteError, noteFailure } from '../system/last-error';
import { homeFolder } from '../system/paths';
import { run } from '../system/run';
import { readRecord, writeRecord } from '../system/store';
import { sanitizerFor } from '../text/sanitize';

const MAX_OUTPUT_BYTES = 64_000;

const EXIT_MEANINGS: Record<number, string> = { 126: ' (not executable)', 127: ' (command not found)' };

function describeExit(exitCode: number | undefined): string {
  return exitCode === undefined ? 'was killed' : `exit code ${exitCode}${EXIT_MEANINGS[exitCode] ?? ''}`;
}

async function perform(job: Job, folder: string, secrets: string[]): Promise<void> {
  const startedAt = Date.now();
  const shell = {
    shell: true,
    cwd: existsSync(folder) ? folder : homeFolder(),
    timeout: job.timeout,
    limit: MAX_OUTPUT_BYTES,
  };

  if (job.kind === 'git') {
    saveResult(job, startedAt, await readStatus(folder, job.lines, job.timeout));
  } else if (job.kind === 'command') {
    const { output, exitCode, failure } = await run(job.run, [], {
      ...shell,
      env: userEnvironment(),
      input: job.input,
    });
    const sanitize = sanitizerFor(secrets);
    const firstLine = output
      .split(/\r?\n/)
      .map((line) => sanitize(line).trim())
      .find(Boolean);
    const kept = failure ? readCommandResult(job.result)?.output : firstLine;
    // A command that has something to show may use its exit code as it likes.
    const problem = failure ?? (exitCode === 0 || firstLine ? undefined : describeExit(exitCode));
    writeRecord(job.result, { startedAt, output: kept ?? '', failure: problem } satisfies CommandResult);
  } else {
    const { exitCode, failure } = await run(job.run, [], { ...shell, env: { ...userEnvironment(), ...job.variables } });
    if (exitCode !== 0) noteFailure('running the notify command', failure ?? describeExit(exitCode));
  }
}

const [claim = ''] = process.argv.slice(2);
const { folder, secrets }: { folder: string; secrets: string[] } = JSON.parse(process.env[PRIVATE_VARIABLE] ?? '{}');
delete process.env[PRIVATE_VARIABLE];
const job = readRecord<Job>(claim, ({ timeout }) => typeof timeout === 'number');
if (job) {
  // An event's claim stays, empty, so that the event never fires again.
  if (job.kind === 'notify') truncateSync(claim);
  else process.on('exit', () => remove(claim));
  setTimeout(() => process.exit(), job.timeout + GRACE_MS / 2).unref();
  perform(job, folder, secrets).catch((error) => noteError(`running a ${job.kind} job`, error));
}
