import { expect, test } from 'vitest';
import { cli, EXECUTABLE, refresh, shell } from '../support/machine';
import { model, withQuota } from '../support/payloads';
import { call, converse, report, totalsBy } from '../support/usage';

test('two conversations without labels, both with the number 326, are each priced by their own slug', async () => {
  converse([call(1e6, { byApiKey: true, model: { number: 326, slug: 'gemini-4-neon' } })]);
  converse([call(2e6, { byApiKey: true, model: { number: 326, slug: 'claude-sonnet-5-5' } })]);
  expect(await totalsBy('model')).toEqual([
    ['Claude Sonnet 5.5', 2e6],
    ['Gemini 4 Neon', 1e6],
  ]);
  expect((await report()).total.cost).toBe(7);
});

test.each([
  ['helium', 0],
  ['Gemini Helium (High)', 0],
  ['gemini-pro-orchestrator', 0],
  ['gemini-pro-orchestrator-g1-pro', 1],
  ['gemini-4-argon-trial', 1],
])("with 8% of Argon's week, the gate for %s exits %i", (name, status) => {
  const now = Date.now();
  const inADay = now + 86_400_000;
  const quota = { 'gemini-weekly': [0.9, inADay], 'gemini-argon-wtu-weekly': [0.08, inADay] } as const;
  refresh(withQuota(quota, { agent_state: 'idle' }, now));
  expect(cli(['quota', '--model', name, '--min', '20']).status).toBe(status);
});

test('doctor names a model without a price, with a command that gives it one', { tags: 'posix' }, () => {
  converse([call(1000, { at: Date.now(), model: { number: 9, label: 'Gemini 4.5 Xenon (High)' } })]);
  refresh(withQuota({}, { agent_state: 'idle', model: model('Krypton') }));
  const { stdout } = cli(['doctor']);
  const commands = [...stdout.matchAll(/^ +(.*): agy-glance (config set "prices.*)$/gm)];
  expect(commands.map(([, name]) => name)).toEqual(['Gemini 4.5 Xenon', 'Krypton']);
  expect(cli(['doctor', '--report']).stdout).not.toMatch(/Xenon|Krypton/);

  for (const [, , command] of commands) shell(`"${process.execPath}" "${EXECUTABLE}" ${command}`);
  expect(cli(['doctor']).stdout).toContain('Every model in use has a price');
});
