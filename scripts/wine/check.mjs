// Runs on the Windows side of Wine: installs, refreshes as agy would, and tries each command, in several profile folders.
import fs from 'node:fs';
import { dirname } from 'node:path';
import { check, GUARD, log, Profile, SETTINGS, waitUntil } from './profile.mjs';

const LAUNCHER = '.local/share/agy-glance/statusline.cmd';
const ORIGINAL_SETTINGS = '{\r\n  "statusLine": { "type": "command", "command": "old" }\r\n}\r\n';
const GATE = ['--model', 'flash', '--min', '20'];

/** @param {number} seconds */
const inSeconds = (seconds) => new Date(Math.ceil(Date.now() / 1000 + seconds) * 1000).toISOString();

/** @type {(profile: Profile, id: string, inputTokens: number) => void} */
function addConversation(profile, id, inputTokens) {
  const folder = `${profile.home}/.gemini/antigravity-cli/conversations`;
  profile.run(process.execPath, ['C:/conversation.cjs', folder, id, String(inputTokens)], {});
}

/** @param {Profile} profile */
function furnish(profile) {
  profile.write(SETTINGS, ORIGINAL_SETTINGS);
  profile.write('shop/.git/HEAD', 'ref: refs/heads/main\n');
  profile.write('shop/.git/objects/.keep', '');
  profile.write('shop/.git/refs/.keep', '');
  profile.write('.config/agy-glance/config.json', {
    version: 3,
    rows: [['state', 'path', 'git', 'quota', { type: 'command', run: 'echo %NODE_OPTIONS%' }]],
    // The notifier is a real program, which cmd.exe has to find through `Path`. It would get a refresh's bad option back.
    notify: { run: 'set NODE_OPTIONS=&& node tell.js', on: ['approval', 'reset', 'guard'] },
    guard: { turnDollars: 1 },
  });
  profile.write('tell.js', "require('fs').appendFileSync('told', process.env.AGY_GLANCE_EVENT + '\\n')");
  profile.env.Path = `${dirname(process.execPath)};${profile.env.Path}`;
  addConversation(profile, 'first', 1200);
}

/** @param {Profile} profile */
function tryBar(profile) {
  profile.expectBar('the bar', /^● working │ ~\\shop │ main │ 5h .*62% left/);
  waitUntil(() => profile.refresh().stdout.endsWith('--no-such-flag'));
  profile.expectBar('a command segment', /--no-such-flag$/);
  profile.expectBar('the title', /^● shop · Tidy the cart$/, { slot: 'title' });
  profile.expectBar('an approval', /^▲ approve/, { fields: { tool_confirmation_pending: true } });
  profile.expectNotice('approval');
}

/** @param {Profile} profile */
async function tryStdin(profile) {
  const longPayload = JSON.stringify({ agent_state: 'working', more: 'x'.repeat(300_000) });
  const sample = { env: { AGY_GLANCE_SAMPLE: '1' } };
  await profile.expectWithOpenStdin('a long payload on a pipe that stays open', longPayload, /^● working/);
  await profile.expectWithOpenStdin('nothing on a pipe that stays open', '', /^$/);
  const fromFile = profile.run('cmd', ['/c', `${profile.registered()} < C:\\working.json`], sample);
  check('a payload from a file', fromFile.stdout.startsWith('● working'), fromFile);
}

/** @param {Profile} profile */
function tryCommands(profile) {
  profile.expectCli(['wait', '--timeout', '5s'], /^approval/);
  profile.expectCli(['quota'], /Gemini 7d/);
  profile.expectCli(['usage', '--json'], /"total": 1234\b/);
  profile.expectCli(['usage', '--by', 'model'], /Gemini 3\.1 Pro/);
  profile.expectCli(['notify', 'test'], /^Sent by your notify\.run/);
  profile.expectNotice('test');
  profile.expectCli(
    ['preview', '--config', profile.write('lee.json', { version: 3, rows: [['model']] })],
    /^Gemini 4 Neon high\n$/,
  );
  profile.expectCli(['completion', 'bash'], /agy-glance complete/);
  profile.expectCli(['complete', '--', 'preview', '--theme', 'no'], /^nord\t/);
  profile.expectCli(['doctor'], /answers in/);
}

/**
 * On an account of its own, whose figures are of today.
 * @param {Profile} profile
 */
function tryLockOut(profile) {
  const spent = { remaining_fraction: 0, reset_time: inSeconds(20) };
  profile.expectBar('a lock-out', /5h .*spent/, {
    fields: { email: 'lee@example.org', agent_state: 'idle', quota: { 'gemini-5h': spent } },
  });
  profile.expectCli(['quota', ...GATE], /^not enough/, { status: 1 });
  profile.expectCli(['quota', ...GATE, '--wait', '--timeout', '40s'], /^enough/);
  profile.expectNotice('reset');
}

/** @param {Profile} profile */
function tryImport(profile) {
  const buckets = [
    { id: 'gemini-5h', remaining_fraction: 0.5, reset_time: inSeconds(17_000) },
    { id: 'gemini-weekly', remaining_fraction: 0.8, reset_time: inSeconds(400_000) },
  ];
  const input = JSON.stringify({ status: 'SUCCESS', command: { name: 'usage', data: { groups: [{ buckets }] } } });
  profile.expectCli(['quota', '--import', '-', ...GATE], /^enough/, { input });
  profile.expectCli(['quota', '--line', 'plain'], /5h 50% left/);
  profile.expectCli(['config', 'set', 'accounts.d115290d', 'work'], /^$/);
  const file = profile.write('answer.json', input);
  profile.expectCli(['quota', '--import', file, '--account', 'work', ...GATE], /^enough.*account work/);
}

/**
 * A headless turn, whose one call costs more than the cap.
 * @param {Profile} profile
 */
function tryGuard(profile) {
  profile.expectCli(['guard', 'on'], /^The guard is on/);
  const hook = (/** @type {number} */ invocationNum) => profile.hook({ conversationId: 'costly', invocationNum });
  check('the first call is left alone', hook(0) === '{}', hook(0));
  addConversation(profile, 'costly', 1_000_000);
  check(
    'the note',
    waitUntil(() => hook(1).includes('systemMessage')),
    profile.read('told'),
  );
  const last = hook(2);
  check('the end of the turn', JSON.parse(last).terminationBehavior === 'terminate', last);
  profile.expectNotice('guard');
  profile.expectCli(['guard'], /agy last ran it/);
}

/** @param {Profile} profile */
function tryWithoutOwnNode(profile) {
  const launcher = profile.read(LAUNCHER);
  const withoutOwnNode = launcher.replace(process.execPath, 'C:\\gone\\node.exe');
  const withNode = { env: { Path: `${dirname(process.execPath)};C:\\windows\\system32` } };
  const withoutNode = { env: { Path: 'C:\\windows\\system32' } };

  profile.write(LAUNCHER, withoutOwnNode);
  profile.expectBar('another Node on PATH', /^● working/, withNode);
  profile.expectBar('no Node', /^agy-glance: needs Node/, withoutNode);
  const { Path } = profile.env;
  Object.assign(profile.env, withoutNode.env);
  check('no Node for the guard', profile.hook({}) === '{}', profile.hook({}));
  Object.assign(profile.env, { Path });
  // With the oldest version raised, our one Node counts as too old.
  profile.write(LAUNCHER, withoutOwnNode.replace(/>=\d+/, '>=99000'));
  profile.expectBar('a Node that is too old', /^agy-glance: needs Node/, withNode);
  profile.write(LAUNCHER, launcher);
}

/** @param {Profile} profile */
function tryUsersOwnCommands(profile) {
  const settings = profile.read(SETTINGS);
  const script = 'C:/bar.cmd';
  fs.writeFileSync(script, `@call "%USERPROFILE%\\${LAUNCHER.replaceAll('/', '\\')}"\r\n`);
  for (const command of [`${profile.registered()} 2>nul`, script]) {
    profile.write(SETTINGS, { ...JSON.parse(settings), statusLine: { type: 'command', command } });
    profile.expectCli(['init', '--yes'], /^Updated/m);
    check(`init keeps ${command}`, profile.registered() === command, profile.registered());
    profile.expectCli(['doctor'], /statusLine runs agy-glance/);
  }
  profile.write(SETTINGS, settings);
}

/** @param {Profile} profile */
async function tryProfile(profile) {
  log(`== ${profile.home}`);
  furnish(profile);
  if (!profile.expectCli(['init', '--yes', '--title'], /Restart agy/)) return;
  log(`     ${profile.registered()}`);
  await tryStdin(profile);
  tryBar(profile);
  tryCommands(profile);
  tryLockOut(profile);
  tryImport(profile);
  tryGuard(profile);
  tryWithoutOwnNode(profile);
  tryUsersOwnCommands(profile);
  profile.expectCli(['uninstall', '--purge'], /previous statusLine/);
  check('the guard is gone', !fs.existsSync(`${profile.home}/${GUARD}`), GUARD);
  check('the settings are as they were', profile.read(SETTINGS) === ORIGINAL_SETTINGS, profile.read(SETTINGS));
}

try {
  log(`Node ${process.version} on ${process.platform}`);
  for (const home of ['C:\\users\\plain', 'C:\\users\\Zoë', 'C:\\users\\Zoë van Dijk']) {
    await tryProfile(new Profile(home));
  }
} catch (error) {
  check('the check itself', false, error instanceof Error ? error.stack : error);
}
