import { execFileSync, execSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

const EXECUTABLE = join(__dirname, '../../bin/agy-glance.js');

/**
 * Tests of the installed command run the bundles, so they must be those of this source. `init` then runs once, in a home
 * of its own, for all the tests that only need a bar to refresh.
 */
export function setup(project: TestProject): () => void {
  if (!process.env.AGY_GLANCE_BUILT) execSync('npm run --silent build -- --silent', { stdio: 'inherit' });

  const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'agy-glance-installed-')));
  const outside = Object.entries(process.env).filter(([name]) => !/^(XDG_|NODE_)/.test(name));
  const env = { ...Object.fromEntries(outside), HOME: home, USERPROFILE: home };
  const run = (...args: string[]) => execFileSync(process.execPath, args, { env });
  const settings = join(home, 'settings.json');
  const cachedCli = [join(__dirname, 'cached-cli.cjs'), join(home, 'cli.cache')];
  run(EXECUTABLE, 'init', '--yes', '--settings', settings);
  run(EXECUTABLE, 'init', '--yes', '--settings', join(home, '.gemini/antigravity-cli/settings.json'));
  run(...cachedCli, 'quota');
  project.provide('shared', {
    home,
    cachedCli,
    command: JSON.parse(readFileSync(settings, 'utf8')).statusLine.command,
  });
  return () => rmSync(home, { recursive: true, force: true, maxRetries: 10 });
}
