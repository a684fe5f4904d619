// The background process. It does one job, named by its claim file, and ends on its own deadline.
import { existsSync, truncateSync } from 'node:fs';
import { saveResult } from './git/cache';
import { readStatus } from './git/status';
import { type CommandResult, readCommandResult } from './jobs/command';
import { userEnvironment } from './jobs/environment';
import { GRACE_MS, type Job } from './jobs/job';
import { run } from './jobs/run';
import { remove } from './store/files';
import { noteError } from './store/last-error';
import { homeFolder } from './store/paths';
import { readRecord, writeRecord } from './store/records';
import { clean } from './text/clean';

const MAX_OUTPUT_BYTES = 64_000;

async function perform(job: Job, folder: string): Promise<void> {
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
    const { output, failure } = await run(job.run, [], {
      ...shell,
      env: userEnvironment(),
      input: job.input,
    });
    const firstLine = output
      .split(/\r?\n/)
      .map((line) => clean(line).trim())
      .find(Boolean);
    const kept = failure ? readCommandResult(job.result)?.output : firstLine;
    writeRecord(job.result, { startedAt, output: kept ?? '' } satisfies CommandResult);
    if (failure) noteError('running a command segment', failure);
  } else {
    const { exitCode, failure } = await run(job.run, [], { ...shell, env: { ...userEnvironment(), ...job.variables } });
    if (exitCode !== 0) noteError('running the notify command', failure ?? `exit code ${exitCode}`);
  }
}

const [claim = '', folder = ''] = process.argv.slice(2);
const job = readRecord<Job>(claim, ({ timeout }) => typeof timeout === 'number');
if (job) {
  // An event's claim stays, empty, so that the event never fires again.
  if (job.kind === 'notify') truncateSync(claim);
  else process.on('exit', () => remove(claim));
  setTimeout(() => process.exit(), job.timeout + GRACE_MS / 2).unref();
  perform(job, folder).catch((error) => noteError(`running a ${job.kind} job`, error));
}
