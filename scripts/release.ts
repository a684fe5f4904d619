// npm run release -- [FOLDER]
// Leaves the npm tarball and the built plugin in `release/`. The plugin needs only Node, and never writes to its folder.

import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const folder = resolve(process.argv[2] ?? 'release');
const plugin = join(folder, 'plugin');
const BESIDES_THE_PACKAGE = ['skills', 'docs', 'logo.png', 'README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', 'LICENSE'];

const readJson = (file: string) => JSON.parse(readFileSync(file, 'utf8'));
const writeJson = (name: string, value: object) =>
  writeFileSync(join(plugin, name), `${JSON.stringify(value, null, 2)}\n`);
const { name, version, license, type, files } = readJson('package.json');

rmSync(plugin, { recursive: true, force: true });
mkdirSync(plugin, { recursive: true });
// Packing builds `dist/` first.
execSync('npm pack --silent', {
  stdio: ['ignore', 'ignore', 'inherit'],
  env: { ...process.env, npm_config_pack_destination: folder },
});

for (const path of [...files, ...BESIDES_THE_PACKAGE]) cpSync(path, join(plugin, path), { recursive: true });
writeJson('plugin.json', { ...readJson('plugin.json'), version });
// Without this, a `package.json` in a folder above could make Node take our scripts for ES modules.
writeJson('package.json', { name, version, license, type, private: true });

console.log(`${join(folder, `${name}-${version}.tgz`)}\n${plugin}`);
