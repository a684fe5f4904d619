import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { EXECUTABLE, environment, inHome, registered, unpadded } from './machine';

/** Starts a stand-in agy on the registered command. `node` is the command line that runs its script. */
export function startAgy(command = registered(), name = 'agy', env?: NodeJS.ProcessEnv, node = [process.execPath]) {
  const [execPath, ...execArgv] = node;
  const agy = fork(join(__dirname, 'agy.cjs'), [command, name], { env: environment(env), execPath, execArgv });
  onTestFinished(() => void agy.kill('SIGKILL'));
  let sent = 0;
  return {
    /** Changes state once for each payload, all at once, and gives the bar that is left showing. */
    async show(...payloads: object[]): Promise<string> {
      for (const payload of payloads) agy.send({ number: ++sent, payload });
      for (;;) {
        const [{ number, status, output }] = await once(agy, 'message');
        if (status !== 0) throw new Error(`The bar exited with ${status}`);
        if (number === sent) return unpadded(output);
      }
    },
    async kill(): Promise<void> {
      agy.kill('SIGKILL');
      await once(agy, 'exit');
    },
  };
}

/** Starts a process whose stdin stays open. */
export function start(program: string, args: string[]) {
  const child = spawn(program, args, { env: environment(), cwd: inHome() });
  child.stdin.on('error', () => {});
  const done = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({ status, stdout, stderr }),
  );
  return { child, done };
}

export const startCli = (...args: string[]) => start(process.execPath, [EXECUTABLE, ...args]);
