import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Options } from 'tsup';

type Plugin = NonNullable<Options['esbuildPlugins']>[number];

function licenseOf(folder: string): string {
  const { name, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[sc]e/i.test(entry));
  const text = file ? readFileSync(join(folder, file), 'utf8') : `${license}, by ${author?.name ?? author}`;
  return `== ${name} ==\n\n${text.trim()}\n`;
}

/** Ships the licence of every library that ends up in a bundle. */
export function writeLicenses(target: string): Plugin {
  return {
    name: 'licenses',
    setup(build) {
      build.onEnd(({ metafile }) => {
        const inputs = Object.keys(metafile?.inputs ?? {});
        const folders = new Set(inputs.flatMap((input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
        mkdirSync(dirname(target), { recursive: true });
        writeFileSync(target, [...folders].sort().map(licenseOf).join('\n'));
      });
    },
  };
}
