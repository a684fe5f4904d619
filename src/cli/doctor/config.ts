import { loadConfig } from '../../sources/config-file';
import { plural } from '../../text/numbers';
import type { Finding } from './finding';

export function checkConfig(): Finding {
  const { problems } = loadConfig();
  const [first] = problems;
  if (!first) return { verdict: 'ok', text: 'The config has no mistakes' };
  const text = `The config has ${plural(problems.length, 'mistake')}, from line ${first.line}`;
  return { verdict: 'fail', text, detail: first.describe(), remedy: 'Run `agy-glance config check`.' };
}
