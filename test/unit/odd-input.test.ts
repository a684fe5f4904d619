import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test, vi } from 'vitest';
import { optionsOf, parseConfig } from '../../src/config/config';
import { COLORS, LOOK, NOTIFY } from '../../src/config/general-options';
import { redact } from '../../src/payload/personal';
import { renderTitle } from '../../src/render/bar';
import { defaultsOf } from '../../src/segments/option';
import { SEGMENTS } from '../../src/segments/registry';
import { refresh } from '../../src/statusline/refresh';
import { readLastError } from '../../src/system/last-error';
import { draw } from '../support/bar';
import { cases } from '../support/effort';
import { filesIn, read, STATE } from '../support/machine';
import { PERSONAL, parse, payload } from '../support/payloads';

const NASTY = [
  ...[null, true, [], {}, [[null]], '', ' ', '__proto__', 'constructor', '2999-99-99T99'],
  ...[0, -1, 0.5, 1, 2, 7, 1e-9, 1e15, 1e308],
  'a\x1b[2J\x07\r\n\x9b31m\x9d0;x\u202e\u2067\u2028b',
  `x${'\u0301'.repeat(5000)}`,
  '測'.repeat(5000),
];
const LEAKS = ['To DANA@example.org', 'dana@exa\x1b[0mmple.org', payload().session_id];

function pathsIn(value: unknown, path: string[] = []): string[][] {
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return children.flatMap(([key, child]) => [[...path, key], ...pathsIn(child, [...path, key])]);
}

/** Every field with the nasty values, then seeded combinations of several. A quick run gives each field some of them. */
function mutantsOf(original: object, values: unknown[]) {
  const paths = pathsIn(original);
  const change = fc.tuple(
    fc.constantFrom(...paths),
    fc.oneof(fc.constantFrom(...values), fc.jsonValue({ stringUnit: 'binary', maxDepth: 2 })),
  );
  const valuesFor = (field: number) => [...values, ...values].splice((field * 7) % values.length, cases(values.length));
  const singles = paths.flatMap((path, field) =>
    valuesFor(field).map((value) => [[path, value]] as [string[], unknown][]),
  );
  return [...singles, ...fc.sample(fc.array(change, { minLength: 2, maxLength: 8 }), cases(300))].map((changes) => {
    const mutant = structuredClone(original);
    for (const [path, value] of changes) {
      const parent = path.slice(0, -1).reduce((node, key) => node?.[key], mutant);
      if (typeof parent === 'object' && parent !== null) parent[path.at(-1)] = structuredClone(value);
    }
    return mutant as Record<string, unknown>;
  });
}

function expectSound(bar: string, width: number): void {
  for (const line of bar.split('\n')) {
    const text = line.replace(/\x1b\[[\d;]*m/g, '');
    expect(text).not.toMatch(/[\p{Cc}\p{Bidi_Control}\p{Cs}\u2028\u2029]|NaN|undefined|Infinity/u);
    expect(stringWidth(text), text).toBeLessThan(width);
  }
}

const FULL = payload({
  subagents: [{ name: 'scout', role: 'Look', status: 'running' }],
  cost: { total_usd: 1, subagent_usd: 0.2, estimated: true },
  agent: { name: 'reviewer' },
  vim: { mode: 'INSERT' },
  task_count: 1,
  artifact_count: 1,
  pending_input_count: 1,
  tool_confirmation_pending: false,
});

test('whatever a payload holds, a real refresh fits, is clean, swallows no error and keeps nothing personal', async () => {
  vi.stubEnv('COLORTERM', 'truecolor');
  const config = parseConfig('{"preset": "everything", "segments": {"git": {"status": false}}}');
  for (const mutant of mutantsOf(FULL, [...NASTY, ...LEAKS])) {
    const parsed = parse(mutant);
    const bar = await refresh(mutant, config, process.pid);
    const title = renderTitle(parsed.session, config, '');
    expectSound(bar, parsed.session.width ?? 80);
    expectSound(title, 200);
    const isStillTheirs = mutant.email === FULL.email && mutant.session_id === FULL.session_id;
    if (isStillTheirs) expect(bar + title + redact(mutant, false)).not.toMatch(PERSONAL);
  }
  expect(readLastError()).toBeUndefined();
  for (const file of filesIn(STATE)) expect(file + read(file)).not.toMatch(PERSONAL);
});

test('whatever a config holds, the bar fits and is clean', () => {
  const rows = [
    SEGMENTS.filter(({ options }) => options).map((it) => ({ type: it.id, ...defaultsOf(optionsOf(it)) })),
    ['spacer', 'state'],
  ];
  const config = {
    ...defaultsOf(LOOK),
    rows,
    colors: defaultsOf(COLORS),
    notify: defaultsOf(NOTIFY),
    segments: { title: { label: 'on' } },
  };
  for (const [position, mutant] of mutantsOf(config, NASTY).entries()) {
    const width = 1 + (position % 200);
    expectSound(draw({ ...FULL, terminal_width: width }, mutant, 24), width);
  }
});

test('a config cut off anywhere still draws the bar', () => {
  const text = '{"theme": "nord", /* c */ "segments": {"quota": {"warn": 30}}, "notify": {"on": ["turn"]}}';
  for (let length = 0; length < text.length; length++) expect(draw(FULL, text.slice(0, length))).toContain('Flash');
});
