/** @module-tag posix */
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MESSAGE_KINDS } from '../../src/segments/message';
import { CONFIG, inHome, install, read, SETTINGS, write } from '../support/machine';
import { hasTmux, inTerminal } from '../support/tmux';

const saved = () => JSON.parse(read(CONFIG));

describe.runIf(hasTmux)('init in a terminal', () => {
  test('asks one question, and turns the arrows off on a no', async () => {
    const { sees, press } = inTerminal('init');
    await sees('Do the arrows');
    await press('n', /Restart agy.*exit 0/s);
    expect(saved()).toEqual({ glyphs: 'unicode' });
  });

  test('asks before it replaces another statusline, and a no changes nothing', async () => {
    write(SETTINGS, '{"statusLine":{"command":"old"}}');
    const { sees, press } = inTerminal('init');
    await sees('Replace it?');
    await press('n', 'exit 1');
    expect([read(SETTINGS), existsSync(inHome('.local'))]).toEqual(['{"statusLine":{"command":"old"}}', false]);
  });
});

describe.runIf(hasTmux)('configure', () => {
  test('gets to two rows in another theme, with the bar changing on the way', async () => {
    const { sees, press, screen } = inTerminal('configure');
    await sees(/Calm\n.*Neon.*\nWhen something needs you\n.*\n.*your approval.*\nAt 40 columns/);
    await press('Right Right', /Calm\n.*Neon.*\n.*62% left.*two-row/s);
    await press('Down Enter Down Down Down Down', '> nord');
    // Nord's accent, before it is chosen.
    expect(screen('-e')).toContain('136;192;208');
    await press('Enter w', /At 30 columns.*< nord >/s);
    await press('s', /Saved.*exit 0/s);
    expect(saved()).toEqual({ preset: 'two-row', theme: 'nord' });
  });

  test('adds, removes, moves and sets options, keeping comments', async () => {
    write(CONFIG, '{\n  "version": 3,\n  "rows": [\n    // top\n    ["state", "model", "cache"]\n  ]\n}\n');
    const { sees, press } = inTerminal('configure');
    await sees('your own');
    await press('Up Up Enter Right', /Calm\n.*Neon.*working/);
    await press('Down d a Enter', '> -- new row --');
    await press('a q u o', '> quota');
    await press('Enter Enter Down Down Right', '38% used');
    await press('Down Down Down Down Down Enter C-u x Enter', 'Expected a number from 0 to 100');
    await press('BSpace 7 0 Enter', '△ 5h');
    await press('s', 'exit 0');
    expect(read(CONFIG)).toBe(
      '{\n  "version": 3,\n  "rows": [\n    // top\n    ["model", "state"],\n    [{ "type": "quota", "show": "used", "warn": 70 }]\n  ]\n}\n',
    );
  });

  test('turns the guard on, with a cap, only when it saves', async () => {
    install();
    const { sees, press } = inTerminal('configure');
    await sees('Preset');
    await press('Up Up Up Up Enter Right', /guard +< on >/);
    await press('Down Down Enter 5 Enter', /turnDollars +5/);
    expect(existsSync(inHome('.gemini/config'))).toBe(false);
    await press('s', /The guard is on.*exit 0/s);
    expect([saved(), existsSync(inHome('.gemini/config/plugins/agy-glance-guard/hooks.json'))]).toEqual([
      { guard: { turnDollars: 5 } },
      true,
    ]);
  });

  test('turns one kind of message off', async () => {
    write(CONFIG, { version: 3, rows: [['message']] });
    const { sees, press } = inTerminal('configure');
    await sees('The agent is waiting');
    await press('Up Up Enter Enter Right', /on approval +< off >/);
    await press('s', 'exit 0');
    expect(saved().rows[0][0].on.slice(0, 2)).toEqual(MESSAGE_KINDS.filter((kind) => kind !== 'approval').slice(0, 2));
  });

  test('typing in a list filters it, and saves nothing', async () => {
    write(CONFIG, { version: 3, rows: [['model']] });
    const { sees, press, screen } = inTerminal('configure');
    await sees('your own');
    await press('Up Up Enter a u s', /Add a segment: us\n> usage/);
    expect(screen()).not.toContain('new row');
    await press('q', 'Nothing matches');
    await press('Down Enter BSpace Enter', /Segments\n +model\n> usage/);
    expect(saved()).toEqual({ version: 3, rows: [['model']] });
    await press('s', 'exit 0');
    expect(saved()).toEqual({ version: 3, rows: [['model', 'usage']] });
  });

  test('turns notifications on, and blanks a word', async () => {
    const { sees, press } = inTerminal('configure');
    await sees('Preset');
    await press('Up Up Up Up Up Enter Right', /desktop +< on >/);
    await press('q Down Down Enter', 'authenticating');
    await press('Enter C-u Enter', '"" (yours)');
    await press('Escape', 'Save and exit');
    await press('s', 'exit 0');
    expect(saved()).toEqual({ notify: { desktop: true }, words: { authenticating: '' } });
  });

  test('sets the work days', async () => {
    const { sees, press } = inTerminal('configure');
    await sees('Preset');
    await press('Up Up Up Up Up Up Enter', '> monday');
    await press('Right Up Right s', 'exit 0');
    expect(saved()).toEqual({ workDays: ['tuesday', 'wednesday', 'thursday', 'friday', 'sunday'] });
  });

  test('does not open on rows with a mistake, which saving would drop', async () => {
    write(CONFIG, { rows: [['state', { type: 'comand', run: 'mine' }]] });
    await inTerminal('configure', 200).sees(/Did you mean "command".*exit 1/s);
  });

  test('keeps rows made in the editor on offer beside the presets', async () => {
    const { sees, press } = inTerminal('configure');
    await sees('Preset');
    await press('Up Up Enter d q Down Down', '> Preset            < your own >');
    await press('Right Left s', 'exit 0');
    expect(saved().rows[0][0]).toBe('model');
  });

  test.each(['Escape', 'C-c'])('%s saves nothing', async (key) => {
    const { sees, press } = inTerminal('configure', 40, 14);
    await sees('Preset');
    await press('Left', 'minimal');
    await press(key, /Nothing was saved.*exit 0/s);
    expect(existsSync(inHome(CONFIG))).toBe(false);
  });
});
