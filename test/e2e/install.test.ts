/** @module-tag posix */
import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shellQuote } from '../../src/install/launcher';
import {
  CONFIG,
  cli,
  copyInstallation,
  DATA,
  EXECUTABLE,
  filesIn,
  inHome,
  install,
  PROJECT,
  read,
  refresh,
  registered,
  SETTINGS,
  STATE,
  shell,
  write,
} from '../support/machine';
import { payload } from '../support/payloads';

const THEIRS =
  '{\n    "a": [1,2],\n    "statusLine": { "type": "command", "command": "~/old.sh", "padding": 1 },\n    "z": 1e3\n}\n';
const settings = () => JSON.parse(read(SETTINGS));
const showsTheBar = (env = {}) =>
  expect(shell(registered(), { input: JSON.stringify(payload()), env })).toEqual({
    status: 0,
    stdout: expect.stringContaining('62% left'),
    stderr: '',
  });

describe('init', () => {
  test('shows the bar, registers it, says what to do next and leaves no trace of its sample', () => {
    const { stdout, status } = cli(['init', '--yes']);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Neon.*Restart agy.*config set glyphs unicode.*stack_with_default/s);
    expect(settings()).toEqual({
      statusLine: { type: 'command', command: `exec ~/${DATA}/statusline`, enabled: true },
    });
    expect([...filesIn(STATE), ...filesIn('.config')]).toEqual([]);
    showsTheBar();
  });

  test('tells what it replaces and keeps a backup; after two inits, uninstall restores the file to the byte', () => {
    write(SETTINGS, THEIRS);
    expect(cli(['init', '--yes']).stdout).toContain('~/old.sh');
    expect(read(SETTINGS)).toMatch(/^\{\n {4}"a": \[1,2\],\n.*"padding": 1.*\n {4}"z": 1e3\n\}\n$/s);
    expect(filesIn(`${DATA}/backups`).map(read)).toEqual([THEIRS]);
    expect(cli(['init', '--yes', '--title']).stdout).toContain('Updated');
    expect(cli(['uninstall']).status).toBe(0);
    expect(read(SETTINGS)).toBe(THEIRS);
    expect(existsSync(inHome(DATA, 'runtime'))).toBe(false);
  });

  test('keeps a link, a mode and CRLF, and writes no BOM', () => {
    const target = write('dotfiles/agy.json', '\ufeff{\r\n\t"名前": "é"\r\n}\r\n');
    chmodSync(target, 0o640);
    mkdirSync(dirname(inHome(SETTINGS)), { recursive: true });
    symlinkSync(target, inHome(SETTINGS));
    install();
    expect([lstatSync(inHome(SETTINGS)).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o640]);
    expect(read(SETTINGS)).toMatch(/^\{\r\n\t"名前": "é",\r\n(\t.*\r\n)+\}\r\n$/);
  });

  test.each(['true', 'false', '{"type":"","command":"","enabled":false}'])('takes %s for a free slot', (free) => {
    write(SETTINGS, `{"statusLine":${free}}`);
    expect(cli(['init', '--yes']).stdout).not.toContain('replaces');
    expect(settings().statusLine.enabled).toBe(true);
    cli(['uninstall']);
    expect(read(SETTINGS)).toBe(`{"statusLine":${free}}`);
  });

  test.each([
    ['{\n"a": 1,\n}', 'line 3: a key in double quotes is expected'],
    ['{\n// mine\n}', 'line 2: comments are not allowed'],
    ['{"statusline": true}', 'spelt "statusLine"'],
    [Buffer.from('{"a":"é"}', 'latin1'), 'not UTF-8'],
  ])('leaves settings %# alone, with the cause', (content, cause) => {
    const file = write(SETTINGS, content);
    expect(cli(['init', '--yes'])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(readFileSync(file)).toEqual(Buffer.from(content));
    expect(filesIn(DATA)).toEqual([]);
  });

  test("tries the launcher, and leaves agy's settings alone if it fails", () => {
    for (const part of ['bin', 'dist']) cpSync(join(PROJECT, part), inHome('package', part), { recursive: true });
    write('package/dist/start.cjs', 'process.exit(7)');
    write(SETTINGS, THEIRS);
    const { status, stderr } = shell(`"${process.execPath}" package/bin/agy-glance.js init --yes`);
    expect([status, stderr, read(SETTINGS)]).toEqual([1, expect.stringContaining('exited with code 7'), THEIRS]);
  });

  test('without a terminal, asks for --yes', () => {
    write(SETTINGS, THEIRS);
    expect(cli(['init'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') });
    expect(read(SETTINGS)).toBe(THEIRS);
  });

  test("matches agy's colour scheme the first time only", () => {
    write(SETTINGS, { colorScheme: 'solarized light' });
    install();
    expect(JSON.parse(read(CONFIG))).toEqual({ theme: 'solarized-light' });
    rmSync(inHome(CONFIG));
    install();
    expect(existsSync(inHome(CONFIG))).toBe(false);
  });

  test('works in a home with spaces, quotes and a dollar, and honours XDG', () => {
    process.env.HOME = inHome(`Zoë's "$HOME" \`x\``);
    mkdirSync(inHome());
    const env = { XDG_DATA_HOME: inHome('data'), XDG_STATE_HOME: inHome('state') };
    expect(cli(['init', '--yes'], { env }).status).toBe(0);
    showsTheBar(env);
    expect([existsSync(inHome('state/agy-glance/quota')), existsSync(inHome('.local'))]).toEqual([true, false]);
    expect(cli(['doctor'], { env }).status).toBe(0);
  });
});

describe('the installed bar', () => {
  test('outlives its package and its Node, and starts no package manager', () => {
    for (const part of ['bin', 'dist']) cpSync(join(PROJECT, part), inHome('npx', part), { recursive: true });
    const oldNode = inHome('npx/node');
    copyFileSync(process.execPath, oldNode);
    // A Node that is linked against libraries beside it finds them from its copy too.
    const env = { ...process.env, LD_LIBRARY_PATH: join(process.execPath, '../../lib') };
    execFileSync(oldNode, [inHome('npx/bin/agy-glance.js'), 'init', '--yes'], { env });
    expect(read(`${DATA}/statusline`)).toContain(oldNode);
    rmSync(inHome('npx'), { recursive: true });

    for (const name of ['npm', 'npx']) write(`tools/${name}`, '#!/bin/sh\n: > "$HOME/started"', 0o755);
    showsTheBar({ PATH: `${inHome('tools')}:${dirname(process.execPath)}` });
    write('.nvm/versions/node/v22.1.0/bin/node', `#!/bin/sh\n: > "$HOME/nvm"; exec '${process.execPath}' "$@"`, 0o755);
    showsTheBar({ PATH: inHome('tools') });
    expect([existsSync(inHome('nvm')), existsSync(inHome('started'))]).toEqual([true, false]);
  });

  describe('without its own Node', () => {
    const fakeNode = (version: string) => `#!/bin/sh\n[ "$1" = --version ] || exit 9\necho ${version}`;
    function loseNode(): void {
      copyInstallation();
      const launcher = read(`${DATA}/statusline`).replace(`node=${shellQuote(process.execPath)}`, 'node=/gone/node');
      // This machine's own Nodes must not be found.
      write(`${DATA}/statusline`, launcher.replace(/ \/\S+\/bin\/node/g, ' /gone/node'));
    }

    test.each(['v12.22.12', 'v18.20.4', 'v20.11.1'])('passes over %s, or says which is needed', (version) => {
      loseNode();
      write('tools/node', fakeNode(version), 0o755);
      write('.nvm/versions/node/v20.1.0/bin/node', fakeNode('v20.1.0'), 0o755);
      const env = { PATH: inHome('tools') };
      const needed = 'agy-glance: needs Node 20.12 or later';
      expect(shell(registered(), { env })).toEqual({ status: 0, stdout: needed, stderr: '' });
      expect(cli(['doctor'], { env })).toMatchObject({ status: 1, stdout: expect.stringContaining(needed) });

      write('.nvm/versions/node/v22.1.0/bin/node', `#!/bin/sh\nexec '${process.execPath}' "$@"`, 0o755);
      showsTheBar(env);
    });
  });

  test('ignores a NODE_OPTIONS that would break Node', () => {
    showsTheBar({ NODE_OPTIONS: '--require /no/such/file', NODE_EXTRA_CA_CERTS: '/no/such/file' });
  });

  test('says what to do when its runtime is damaged or gone', () => {
    copyInstallation();
    write(`${DATA}/runtime/statusline.cjs`, read(`${DATA}/runtime/statusline.cjs`).slice(0, 5000));
    expect(refresh(payload())).toBe('agy-glance: run init again');
    rmSync(inHome(DATA, 'runtime'), { recursive: true });
    expect(refresh(payload())).toBe('agy-glance: run init again');
  });

  test('has a plain title, which records nothing and which uninstall gives back', () => {
    write(SETTINGS, { title: { type: 'command', command: 'old-title' } });
    install('--title');
    const title = (fields: object) =>
      shell(registered('title'), {
        input: JSON.stringify(payload(fields)),
        env: { NO_COLOR: '', AGY_GLANCE_DEBUG: '1' },
      }).stdout;
    expect([title({}), title({ tool_confirmation_pending: true })]).toEqual([
      '● shop · Tidy the cart',
      '▲ needs approval · shop · Tidy the cart',
    ]);
    expect(filesIn(STATE)).toEqual([]);
    cli(['uninstall']);
    expect(settings()).toEqual({ title: { type: 'command', command: 'old-title' } });
  });
});

describe('our command, as the user has dressed it', () => {
  const LAUNCHER = `~/${DATA}/statusline`;
  const setCommand = (command: string) => write(SETTINGS, { statusLine: { type: 'command', command } });
  function dress(command: string): void {
    write(SETTINGS, THEIRS);
    install();
    setCommand(command);
  }

  test.each([
    `COLORTERM=truecolor exec ${LAUNCHER}`,
    `exec env X=1 "$HOME/${DATA}/statusline" 2>/dev/null`,
    `"\${HOME}"/'${DATA}'/statusline`,
    `cat|${LAUNCHER}|cat; echo ' mine'`,
    `sh -c 'exec ${LAUNCHER} | cat'`,
    `echo "$(${LAUNCHER})"`,
  ])('%s is kept by init, passes doctor, and gives way to the original', (command) => {
    dress(command);
    expect(cli(['init', '--yes']).stdout).not.toContain('replaces');
    expect(registered()).toBe(command);
    showsTheBar();
    expect(cli(['doctor']).status).toBe(0);
    expect(cli(['uninstall']).stdout).toContain(command);
    expect(registered()).toBe('~/old.sh');
  });

  test('is saved by uninstall, even with --purge', () => {
    dress(`${LAUNCHER} | my-filter`);
    const before = read(SETTINGS);
    cli(['uninstall', '--purge']);
    expect(registered()).toBe('~/old.sh');
    expect(filesIn(DATA).map(read)).toEqual([before]);
  });

  test('is replaced, with a word, when it names another launcher', () => {
    dress(`X=1 ${LAUNCHER}`);
    const env = { XDG_DATA_HOME: inHome("it's $moved") };
    expect(cli(['init', '--yes'], { env }).stdout).toContain(`X=1 ${LAUNCHER}`);
    expect(registered()).toBe(`exec ~/'it'\\''s $moved/agy-glance/statusline'`);
    showsTheBar(env);
    expect(cli(['doctor'], { env }).status).toBe(0);
    cli(['uninstall'], { env });
    expect(registered()).toBe('~/old.sh');
  });

  test('moves from the full path to ~/, but not in settings that may belong to another home', () => {
    const absolute = `exec ${inHome(DATA, 'statusline')}`;
    dress(absolute);
    install();
    expect(registered()).toBe(`exec ${LAUNCHER}`);
    cli(['init', '--yes', '--settings', inHome('work', SETTINGS)]);
    expect(JSON.parse(read(`work/${SETTINGS}`)).statusLine.command).toBe(absolute);
  });

  test('is not brought back from a record that took it for the original', () => {
    dress(`exec ${LAUNCHER}`);
    const statusLine = { command: registered(), previous: JSON.stringify({ command: `X=1 ${LAUNCHER}` }) };
    write(`${DATA}/install.json`, { version: 1, installations: [{ file: inHome(SETTINGS), slots: { statusLine } }] });
    expect(cli(['uninstall']).stdout).toContain('see the backups');
    expect(settings()).toEqual({});
  });

  test("stays the user's when it is inside their script, whatever that is called", () => {
    const script = write('.config/agy-glance/statusline', `#!/bin/sh\n${LAUNCHER} | cat\n`, 0o755);
    dress(script);
    install();
    expect(registered()).toBe(script);
    expect(cli(['uninstall']).stdout).toContain('take that call out');
    expect(registered()).toBe(script);
  });
});

describe('linked settings', () => {
  function linkSettings(): string {
    const target = write('dotfiles/agy.json', THEIRS);
    mkdirSync(dirname(inHome(SETTINGS)), { recursive: true });
    symlinkSync(target, inHome(SETTINGS));
    return target;
  }

  test('are one file under both names', () => {
    const target = linkSettings();
    install();
    install('--settings', target);
    expect(cli(['uninstall']).stdout).not.toContain('alone');
    expect(read(SETTINGS)).toBe(THEIRS);
  });

  test.each([[['doctor']], [['init', '--yes']]])('come back from a record that has both names, after %j', (args) => {
    const target = linkSettings();
    install();
    const record = JSON.parse(read(`${DATA}/install.json`));
    record.installations.unshift({ file: target, slots: { statusLine: { command: registered(), previous: null } } });
    write(`${DATA}/install.json`, record);
    expect(cli(args).status).toBe(0);
    cli(['uninstall']);
    expect(read(SETTINGS)).toBe(THEIRS);
  });
});

describe('uninstall', () => {
  test('leaves a statusline that the user has set since', () => {
    write(SETTINGS, THEIRS);
    install();
    write(SETTINGS, { statusLine: { command: 'newer' } });
    expect(cli(['uninstall']).stdout).toContain('alone');
    expect(settings()).toEqual({ statusLine: { command: 'newer' } });
  });

  test('still knows the original after agy overwrote ours and init ran again', () => {
    write(SETTINGS, THEIRS);
    install();
    write(SETTINGS, {});
    install();
    cli(['uninstall']);
    expect(settings().statusLine.command).toBe('~/old.sh');
  });

  test.each([[[]], [['init', '--yes']]])('restores the original under another XDG_DATA_HOME, after %j', (args) => {
    write(SETTINGS, THEIRS);
    install();
    const env = { XDG_DATA_HOME: inHome('moved') };
    if (args.length > 0) cli(args, { env });
    cli(['uninstall'], { env });
    expect(read(SETTINGS)).toBe(THEIRS);
  });

  test('and doctor forget a title that the user took back', () => {
    install('--title');
    write(SETTINGS, { statusLine: settings().statusLine });
    install();
    expect([cli(['doctor']).status, settings().title]).toEqual([0, undefined]);
  });

  test('and doctor remember a moved settings file', () => {
    write('elsewhere/settings.json', THEIRS);
    spawnSync(process.execPath, [EXECUTABLE, 'init', '--yes', '--settings', 'settings.json'], {
      cwd: inHome('elsewhere'),
    });
    expect(cli(['doctor']).status).toBe(0);
    cli(['uninstall']);
    expect([read('elsewhere/settings.json'), existsSync(inHome(SETTINGS))]).toEqual([THEIRS, false]);
  });

  test("keeps config and history; --purge removes them, but not the user's own files", () => {
    write(CONFIG, '{}');
    write('.config/agy-glance/my-script', '');
    install();
    refresh(payload());
    cli(['uninstall']);
    expect([filesIn('.config').length, filesIn(STATE).length > 0]).toEqual([2, true]);
    cli(['uninstall', '--purge']);
    expect([...filesIn('.config'), ...filesIn('.local')]).toEqual(['.config/agy-glance/my-script']);
  });
});
