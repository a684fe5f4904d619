import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import stringWidth from 'string-width';
import stripAnsi from 'strip-ansi';
import { expect, test } from 'vitest';
import { readLastError } from '../../src/system/last-error';
import { PROJECT, registered, shell, unpadded } from '../support/machine';

/** AGY_GLANCE_CAPTURES names a folder of payloads captured from a real agy, to replay beside our own. */
const folders = [join(PROJECT, 'test/payloads'), process.env.AGY_GLANCE_CAPTURES].filter(Boolean);
const files = folders.flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => [name, join(folder, name)]),
);

const EXPECTED: Record<string, RegExp> = {
  'working.json': /5h .*62% left resets 14:00 · plenty/,
  'locked-out.json': /▲ 7d .*spent.*\n.*quota is spent and resets Fri 23:20/,
  '1.3.3-title-vim-normal.json': /ctx 33k.*5h .*99% left.*plenty.*7d .*77%.*cache hit 88%/,
  '1.3.3-subagent-running.json': /1 subagent|research/,
  '1.2.3-starter-weekly-only.json': /^(?!.*5h).*7d .*99% left/,
  '1.4.0-argon-bucket-low-on-flash.json': /^[^▲△]*7d .*94% left[^▲△]*$/,
  '1.5.14-enterprise-per-model-bucket-elided.json': /quota 100% left/,
  '1.5.14-hydrogen-3p-exhausted.json': /^(?!.*spent).*5h .*75%.*△ 7d .*52%.*\n.*7d quota runs out ~/,
  '1.5.16-argon-without-bucket.json': /5h .*100% left.*7d .*99% left/,
  '1.5.9-windows-api-key-no-quota.json': /^(?!.*(5h|7d)).*Pro low/,
  'docs-example-1.4.5.json': /ctx 149k.*7d .*94% left/,
};

test.each(files)('the installed command draws %s', (name, file) => {
  const input = readFileSync(file, 'utf8');
  const { terminal_width, email = 'no email', conversation_id } = JSON.parse(input);
  const { status, stdout, stderr } = shell(registered(), { input, env: { NO_COLOR: '', COLORTERM: 'truecolor' } });
  const text = stripAnsi(stdout);

  expect([status, stderr]).toEqual([0, '']);
  for (const row of text.split('\n')) expect(stringWidth(row)).toBeLessThan(terminal_width);
  expect(text).toMatch(/^ [●○◌] /);
  expect(unpadded(text)).toMatch(EXPECTED[name] ?? /\w/);
  for (const unwanted of [email, conversation_id || 'no id', 'NaN', 'undefined', ' 0%'])
    expect(text).not.toContain(unwanted);
  expect(readLastError()).toBeUndefined();
});
