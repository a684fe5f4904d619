import { defineConfig } from 'vitest/config';
import usual from './vitest.config.mts';

// For `npm run mutate`: only the tests of the pure rules, which need no build. Some send notices, so they keep their temporary home.
export default defineConfig({
  test: {
    ...usual.test,
    include: ['test/unit/{quota,usage,sessions,events,guard}/*.test.ts', 'test/unit/render/fit.test.ts'],
    globalSetup: [],
  },
});
