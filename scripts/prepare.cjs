// Builds the package, and first fetches the build tools if they are missing. npm runs this on `npm install`.
const childProcess = require('node:child_process');
const fs = require('node:fs');

/** @param {string} command */
const run = (command) => childProcess.execSync(command, { stdio: ['ignore', 2, 2] });

// npm prepares a git URL in a temporary clone, with a second install to which it wrongly passes --global on.
// That would report success, and leave the command as a link to a clone that is gone.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error("npm can't install agy-glance globally from a git URL. Clone it, and in the clone run:");
  console.error('npm install && npm install --global .');
  process.exit(1);
}

if (!fs.existsSync('node_modules/tsup')) run('npm ci --global=false --prefix=. --include=dev --ignore-scripts');
run('npm run --silent build -- --silent');
