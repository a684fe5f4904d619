// Runs on the Windows side of Wine: install, refresh as agy would, doctor and uninstall, in several profile folders.
const childProcess = require('node:child_process');
const fs = require('node:fs');

/** @param {string} line */
const log = (line) => fs.appendFileSync('C:/result.txt', `${line}\n`);
/** @param {number} milliseconds */
const pause = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/** @type {(name: string, isRight: boolean, result: unknown) => void} */
function check(name, isRight, result) {
  log(`${isRight ? 'ok  ' : 'FAIL'} ${name}${isRight ? '' : `: ${JSON.stringify(result)}`}`);
  if (!isRight) process.exitCode = 1;
}

/** @param {string} profile */
function tryProfile(profile) {
  log(`== ${profile}`);
  /** @type {(path: string, text: string) => string} */
  const write = (path, text) => {
    fs.mkdirSync(`${profile}/${path}/..`, { recursive: true });
    fs.writeFileSync(`${profile}/${path}`, text);
    return `${profile}/${path}`;
  };
  const original = '{\r\n  "statusLine": { "type": "command", "command": "old" }\r\n}\r\n';
  const settingsFile = write('.gemini/antigravity-cli/settings.json', original);
  write('shop/.git/HEAD', 'ref: refs/heads/main\n');
  write('shop/.git/objects/.keep', '');
  write('shop/.git/refs/.keep', '');
  const config = {
    rows: [['state', 'path', 'git', 'quota', { type: 'command', run: 'echo %NODE_OPTIONS%' }]],
    notify: { run: 'set AGY_GLANCE_EVENT > "%USERPROFILE%\\told"' },
  };
  write('.config/agy-glance/config.json', JSON.stringify(config));

  const env = { ...process.env, USERPROFILE: profile, NO_COLOR: '1' };
  /** @type {childProcess.SpawnSyncOptionsWithStringEncoding} */
  const options = { env, cwd: `${profile}\\shop`, encoding: 'utf8', timeout: 60_000 };
  /** @param {childProcess.SpawnSyncReturns<string>} result */
  const outcome = ({ status, stdout, stderr }) => ({ status, stdout, stderr });
  /** @param {string[]} args */
  const cli = (...args) =>
    outcome(childProcess.spawnSync(process.execPath, ['C:/package/bin/agy-glance.js', ...args], options));
  /** @type {(args: string[], pattern: RegExp) => boolean} */
  const expectCli = (args, pattern) => {
    const result = cli(...args);
    check(args.join(' '), result.status === 0 && pattern.test(result.stdout), result);
    return result.status === 0;
  };
  if (!expectCli(['init', '--yes', '--title'], /Restart agy/)) return;

  const settings = JSON.parse(fs.readFileSync(settingsFile, 'utf8'));
  log(`     ${settings.statusLine.command}`);
  const payload = JSON.parse(fs.readFileSync(`${__dirname}/working.json`, 'utf8'));
  /** @type {(name: string, slot: string, pattern: RegExp, fields?: object, tries?: number) => void} */
  const expectRun = (name, slot, pattern, fields = {}, tries = 1) => {
    const input = JSON.stringify({ ...payload, cwd: options.cwd, ...fields });
    const run = () =>
      outcome(
        childProcess.spawnSync('cmd', ['/c', settings[slot].command], {
          ...options,
          input,
          env: { ...env, NODE_OPTIONS: '--no-such-flag' },
        }),
      );
    let result = run();
    for (let left = tries - 1; left > 0 && !pattern.test(result.stdout); left--) {
      pause(500);
      result = run();
    }
    check(name, result.status === 0 && result.stderr === '' && pattern.test(result.stdout), result);
  };
  expectRun('the bar', 'statusLine', /^● working │ ~\\shop │ main │ 5h .*62% left/);
  expectRun('a command segment', 'statusLine', /--no-such-flag$/, {}, 20);
  expectRun('the title', 'title', /^● shop · Tidy the cart$/);
  expectRun('an approval', 'statusLine', /^▲ needs approval/, { tool_confirmation_pending: true });
  for (let left = 20; left > 0 && !fs.existsSync(`${profile}/told`); left--) pause(500);
  check('a notification', fs.existsSync(`${profile}/told`), 'none came');
  expectCli(['wait', '--timeout', '5s'], /^approval/);
  expectCli(['quota'], /Gemini 7d/);
  expectCli(['doctor'], /answers in/);
  expectCli(['uninstall', '--purge'], /previous statusLine/);
  check('the settings are as they were', fs.readFileSync(settingsFile, 'utf8') === original, 'they differ');
}

try {
  log(`Node ${process.version} on ${process.platform}`);
  for (const profile of ['C:\\users\\plain', 'C:\\users\\Zoë', 'C:\\users\\Zoë van Dijk']) tryProfile(profile);
} catch (error) {
  check('the check itself', false, error instanceof Error ? error.stack : error);
}
