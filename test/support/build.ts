import { execSync } from 'node:child_process';

/** Tests of the installed command run the bundles, so they must be those of this source. */
export function setup(): void {
  execSync('npm run --silent build -- --silent', { stdio: 'inherit' });
}
