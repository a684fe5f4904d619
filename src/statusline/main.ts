// What agy runs. This is a bundle of its own: nothing of the CLI may be imported here.
import { writeFileSync } from 'node:fs';
import { COMPLAINT_PREFIX } from '../basics/failure';
import type { Input } from '../payload/decode';
import { renderTitle } from '../render/bar';
import { loadConfig, localized } from '../sources/config-file';
import { parseHere, saveForDebugging } from '../sources/payload';
import { noteError } from '../system/last-error';
import { homeFolder } from '../system/paths';
import { answerHook } from './hook';
import { refresh } from './refresh';
import { readStdin } from './stdin';

async function respond(input: Input, command: string | undefined, parent: number): Promise<string> {
  if (command === 'hook') return answerHook(input, parent);
  if (input.kind === 'empty') return '';
  if (input.kind === 'refused') return COMPLAINT_PREFIX + input.cause;
  // `init` and `doctor` try the installed command on a sample, which must leave no trace.
  const leavesTrace = command !== 'title' && !process.env.AGY_GLANCE_SAMPLE;
  try {
    const config = localized(loadConfig());
    if (command === 'title') return renderTitle(parseHere(input.payload).session, config, homeFolder());
    if (!leavesTrace) return await refresh(input.payload, config);
    saveForDebugging(input.payload);
    return await refresh(input.payload, config, parent);
  } catch (error) {
    if (leavesTrace) noteError('drawing the bar', error);
    return `${COMPLAINT_PREFIX}run its doctor`;
  }
}

function print(text: string): void {
  try {
    writeFileSync(1, text);
  } catch {
    // agy cancelled this run and closed the pipe.
  }
}

/**
 * Reads the payload from stdin, and prints the bar, the title or the guard's reply. Always exits with 0, because agy
 * switches off a statusline that fails.
 */
export async function main(command?: string, parent = process.ppid): Promise<void> {
  const input = await readStdin();
  print(await respond(input, command, parent));
  process.exit(0);
}
