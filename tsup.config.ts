import { defineConfig } from 'tsup';
import { writeLicenses } from './scripts/licenses';

export default defineConfig({
  entry: { start: 'src/start.ts', statusline: 'src/statusline.ts', worker: 'src/worker.ts', cli: 'src/cli/main.ts' },
  format: 'cjs',
  outExtension: () => ({ js: '.cjs' }),
  target: 'node20.12',
  // Every library is bundled: the runtime copy has no node_modules beside it.
  noExternal: [/^(?!node:)/],
  removeNodeProtocol: false,
  clean: true,
  minify: true,
  esbuildOptions(options) {
    // jsonc-parser's CommonJS build hides its requires from bundlers.
    options.mainFields = ['module', 'main'];
    // V8 checks a \p{…} literal when it parses the file, even in code that never runs.
    options.supported = { 'regexp-unicode-property-escapes': false };
  },
  esbuildPlugins: [writeLicenses('dist/THIRD-PARTY-LICENSES.txt')],
});
