import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/engine/*.test.ts'],
    setupFiles: 'test/support/isolate.ts',
    testTimeout: 180_000,
    expect: { poll: { timeout: 15_000, interval: 100 } },
  },
});
