// The launcher's entry: runs statusline.cjs from V8's code cache, which spares compiling it on every refresh.
import { closeSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

const bundleFile = `${__dirname}/statusline.cjs`;
const cacheFile = `${__dirname}/statusline.cache`;

/**
 * V8 trusts a cache blindly: a damaged one crashes Node, and a stale one runs old code. So the file holds
 * the Node build and the very source that it was made from, then the cache twice, and all of it must match.
 */
function readCache(identity: Buffer): Buffer | undefined {
  try {
    const file = readFileSync(cacheFile);
    const copies = file.subarray(identity.length);
    const [cache, check] = [copies.subarray(0, copies.length >> 1), copies.subarray(copies.length >> 1)];
    return cache.length > 0 && identity.equals(file.subarray(0, identity.length)) && cache.equals(check)
      ? cache
      : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(identity: Buffer, script: Script): void {
  try {
    // One name for all runs, so that killed ones leave one file; a mix of two writers fails the check above.
    const draft = openSync(`${cacheFile}.tmp`, 'w', 0o600);
    const cache = script.createCachedData();
    writeFileSync(draft, Buffer.concat([identity, cache, cache]));
    closeSync(draft);
    renameSync(`${cacheFile}.tmp`, cacheFile);
  } catch {
    // Without a cache the bar is only slower.
  }
}

try {
  const source = readFileSync(bundleFile);
  const identity = Buffer.concat([Buffer.from(`${process.version} ${process.arch} ${process.execPath}\n`), source]);
  const cachedData = readCache(identity);
  const script = new Script(`(function(module,require,__dirname){${source}\n})`, { filename: bundleFile, cachedData });
  // Made at the end, so that it holds every function that the run had to compile.
  if (!cachedData || script.cachedDataRejected) process.on('exit', () => writeCache(identity, script));

  const bundle = { exports: {} as typeof import('./statusline') };
  script.runInThisContext()(bundle, require, __dirname);
  bundle.exports.main(process.argv[2], Number(process.argv[3]) || undefined);
} catch {
  process.stdout.on('error', () => {}).write('agy-glance: run init again');
}
