// What agy runs. This is a bundle of its own: nothing of the CLI may be imported here.
import { writeFileSync } from 'node:fs';
import { loadConfig } from '../config/config';
import { colorDepth } from '../look/depth';
import { parsePayload } from '../payload/parse';
import { renderBar } from '../render/bar';
import { renderTitle } from '../render/title';
import { passiveFacts } from '../sources/gather';
import { saveForDebugging } from '../sources/saved-payload';
import { noteError } from '../system/last-error';
import { homeFolder } from '../system/paths';
import { COMPLAINT_PREFIX } from '../text/complaint';
import { type LiveFacts, liveFacts } from './refresh';
import { type Input, readStdin } from './stdin';

async function respond(input: Input, command: string | undefined, parent: number): Promise<string> {
  if (input === 'nothing') return '';
  if ('refusal' in input) return COMPLAINT_PREFIX + input.refusal;
  // `init` and `doctor` try the installed command on a sample, which must leave no trace.
  const isReal = command !== 'title' && !process.env.AGY_GLANCE_SAMPLE;
  try {
    if (isReal) saveForDebugging(input.payload);
    const [parsed, config] = [parsePayload(input.payload), loadConfig()];
    if (command === 'title') return renderTitle(parsed.session, config, homeFolder());

    const facts: LiveFacts = isReal ? liveFacts(input.payload, parsed, config, parent) : passiveFacts(parsed);
    const draw = () => renderBar(parsed.session, config, facts, colorDepth()).text;
    const bar = draw();
    return facts.renewal ? await facts.renewal.then(draw) : bar;
  } catch (error) {
    if (isReal) noteError('drawing the bar', error);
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

/** Payload in, bar or title out, and always exit code 0: agy switches off a statusline that fails. */
export function main(command?: string, parent = process.ppid): void {
  readStdin(async (input) => {
    print(await respond(input, command, parent));
    process.exit(0);
  });
}
