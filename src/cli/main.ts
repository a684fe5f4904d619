import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { EXIT_USAGE, Failure } from '../basics/failure';
import { errorCode } from '../system/files';
import { clean } from '../text/sanitize';
import { addCompletion } from './completion';
import { addConfig } from './config/command';
import { addConfigure } from './configure';
import { addDoctor } from './doctor/doctor';
import { addGuard } from './guard';
import { addInit } from './init';
import { addNotify } from './notify';
import { addPreview } from './preview';
import { addQuota } from './quota/command';
import { addJump } from './sessions/jump';
import { addStatus } from './sessions/status';
import { addWait } from './sessions/wait';
import { colors } from './terminal';
import { addUninstall } from './uninstall';
import { addUsage } from './usage/command';

const program = new Command('agy-glance')
  .description("An unofficial statusline for Google's Antigravity CLI. Start with `agy-glance init`.")
  .version(version)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();

addInit(program);
addConfigure(program);
addConfig(program);
addPreview(program);
addQuota(program);
addUsage(program);
addStatus(program);
addJump(program);
addWait(program);
addGuard(program);
addNotify(program);
addDoctor(program);
addUninstall(program);
// The executable runs these two itself, without loading the CLI. They are here for the help.
program.command('render').description('read a payload on stdin and print the bar');
program.command('title').description('read a payload on stdin and print a window title');
addCompletion(program);

function messageFor(error: unknown): string {
  if (error instanceof Failure) return error.message;
  const message = error instanceof Error ? error.message : String(error);
  const remedy = errorCode(error)
    ? 'Check that path, its permissions and the free space, then try again.'
    : 'Please report this, with `agy-glance doctor --report`.';
  return `${message}\n${remedy}`;
}

function fail(error: unknown): void {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
    return;
  }
  const [cause = '', ...rest] = messageFor(error).split('\n').map(clean);
  process.stderr.write(`${[colors.red(cause), ...rest].join('\n')}\n`);
  process.exitCode = error instanceof Failure ? error.exitCode : 1;
}

// Exit quietly when the pipe closes early (EPIPE), as in `agy-glance usage | head`.
process.stdout.on('error', () => process.exit());

if (process.argv.length === 2) program.outputHelp();
else program.parseAsync().catch(fail);
