// Builds on `npm install`.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

/** @param {string} command */
const run = (command) => childProcess.execSync(command, { stdio: ['ignore', 2, 2] });

if (!fs.existsSync('node_modules/tsup')) run('npm ci --global=false --prefix=. --include=dev --ignore-scripts');
run('npm run --silent build -- --silent');

// For a git URL, npm prepares a temporary clone with a second install, to which it wrongly passes --global on.
// That install leaves out the build tools, and links the package's place to the clone, which is then deleted.
const isClone = Boolean(process.env._PACOTE_NO_PREPARE_);
const prefix = process.env.npm_config_global_prefix ?? '';
const place = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/agy-glance');
if (isClone && fs.existsSync(place) && fs.realpathSync(place) === fs.realpathSync('.')) {
  fs.unlinkSync(place);
  fs.mkdirSync(place);
}
