// Part of `npm run lint`: checks that each folder of `src/` imports only from the layers before its own.

import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { preProcessFile } from 'typescript';

/** Folders in one layer don't import each other. Those before `system` are pure, which biome.json enforces. */
const LAYERS = [
  ['basics'],
  ['text', 'models'],
  ['payload', 'look'],
  ['quota'],
  ['sessions'],
  ['usage'],
  ['events', 'guard'],
  ['segments'],
  ['config'],
  ['render'],
  ['system'],
  ['sources'],
  ['notify', 'install'],
  ['statusline', 'cli'],
];

const folderOf = (file: string) => relative('src', file).split(sep)[0] ?? '';
const layerOf = (folder: string) => LAYERS.findIndex((folders) => folders.includes(folder));

function mistakesIn(file: string): string[] {
  const own = folderOf(file);
  if (layerOf(own) === -1) return [`${file}: ${own} is in no layer.`];
  const imports = preProcessFile(readFileSync(file, 'utf8')).importedFiles.map(({ fileName }) => fileName);
  return imports
    .filter((path) => path.startsWith('.'))
    .map((path) => folderOf(join(dirname(file), path)))
    .filter((folder) => folder !== own && layerOf(folder) >= layerOf(own))
    .map((folder) => `${file}: ${own} may not import from ${folder}, which is not in an earlier layer.`);
}

const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
const mistakes = files.flatMap((name) => mistakesIn(join('src', name)));
for (const mistake of mistakes) console.error(mistake);
process.exitCode = mistakes.length > 0 ? 1 : 0;
