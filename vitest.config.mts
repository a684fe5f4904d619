import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    setupFiles: 'test/support/isolate.ts',
    // A test asks for one with `{ tags: 'posix' }`, and a whole file with a `@module-tag posix` comment.
    tags: [
      {
        name: 'posix',
        description: 'Needs sh, signals, links, file modes or POSIX paths',
        skip: process.platform === 'win32',
      },
      { name: 'linux', description: "Needs /proc or Linux's own tools", skip: process.platform !== 'linux' },
    ],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 15_000, interval: 50 } },
  },
});
