#!/usr/bin/env node
const [command, ...rest] = process.argv.slice(2);
const takesPayload = command === undefined ? !require('node:tty').isatty(0) : ['render', 'title'].includes(command);

if (takesPayload && !rest.includes('--help') && !rest.includes('-h')) {
  require('../dist/statusline.cjs').main(command);
} else {
  require('../dist/cli.cjs');
}
