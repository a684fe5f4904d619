// Builds on `npm install`.
const { execSync } = require('node:child_process');
const { existsSync, mkdirSync, realpathSync, unlinkSync } = require('node:fs');
const { join } = require('node:path');

const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

if (!existsSync('node_modules/tsup')) run('npm ci --global=false --prefix=. --include=dev --ignore-scripts');
run('npm run --silent build -- --silent');

// For a git URL, npm prepares a temporary clone with a second install, to which it wrongly passes --global on.
// That install leaves out the build tools, and links the package's place to the clone, which is then deleted.
const { _PACOTE_NO_PREPARE_: isClone, npm_config_global_prefix: prefix = '' } = process.env;
const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/agy-glance');
if (isClone && existsSync(place) && realpathSync(place) === realpathSync('.')) {
  unlinkSync(place);
  mkdirSync(place);
}
