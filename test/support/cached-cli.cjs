// Runs the CLI's bundle from V8's code cache. The tests start it hundreds of times, and compiling it is half of a start.
// The first run writes the cache, which is named by the first argument.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');

const bundle = join(__dirname, '../../dist/cli.cjs');
const [cacheFile] = process.argv.splice(2, 1);
const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
const source = `(function (module, require, __dirname, __filename) {${readFileSync(bundle, 'utf8')}\n})`;
const script = new Script(source, { filename: bundle, cachedData });
if (!cachedData) process.on('exit', () => writeFileSync(cacheFile, script.createCachedData()));
script.runInThisContext()(module, createRequire(bundle), dirname(bundle), bundle);
