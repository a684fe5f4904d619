// What agy runs. This is a bundle of its own: nothing of the CLI may be imported here.
import { writeFileSync } from 'node:fs';
import { passiveFacts } from './bar/facts';
import { type LiveFacts, liveFacts } from './bar/refresh';
import { renderBar } from './bar/render';
import { renderTitle } from './bar/title';
import { loadConfig } from './config/config';
import { saveForDebugging } from './payload/debug';
import { parsePayload } from './payload/parse';
import { type Input, readStdin } from './payload/read';
import { noteError } from './store/last-error';
import { homeFolder } from './store/paths';
import { COMPLAINT_PREFIX } from './text/complaint';
import { colorDepth } from './theme/depth';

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
