// A stand-in for agy, as a process of its own. It takes payloads as messages and runs the statusline as agy does:
// through `sh -c`, at most once per 300 ms, the newest last, cancelling the run in flight, and never while idle.
const { spawn } = require('node:child_process');

const THROTTLE_MS = 300;
const [command, name] = process.argv.slice(2);
process.title = name;
const SHELL = process.platform === 'win32' ? [process.env.ComSpec, ['/c', command]] : ['/bin/sh', ['-c', command]];
let [lastStart, pending, timer, running] = [0];

function start() {
  const { number, payload } = pending;
  [lastStart, timer] = [Date.now(), undefined];
  running?.kill('SIGKILL');
  const child = spawn(...SHELL, { timeout: 5000, killSignal: 'SIGKILL' });
  running = child;
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
  });
  child.stdin.on('error', () => {}).end(JSON.stringify(payload));
  child.on('close', (status) => running === child && process.send({ number, status, output }));
}

process.on('message', (message) => {
  pending = message;
  if (!timer) timer = setTimeout(start, Math.max(0, lastStart + THROTTLE_MS - Date.now()));
});
