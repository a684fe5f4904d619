import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    chaiConfig: { truncateThreshold: 400 },
    include: ['test/{unit,e2e}/**/*.test.ts'],
    // Test files share their process, so that each need not load the source again.
    isolate: false,
    globalSetup: 'test/support/build.ts',
    setupFiles: 'test/support/isolate.ts',
    // A test asks for one with `{ tags: 'posix' }`, and a whole file with a `@module-tag posix` comment.
    tags: [
      {
        name: 'posix',
        description: 'Needs sh, signals, links, file modes or POSIX paths',
        skip: process.platform === 'win32',
      },
      {
        name: 'linux',
        description: "Needs /proc or Linux's own tools",
        skip: process.platform !== 'linux' || Boolean(process.env.AGY_GLANCE_WITHOUT_PROC),
      },
      { name: 'git', description: 'Needs git', skip: spawnSync('git', ['--version']).status !== 0 },
      { name: 'windows', description: 'Needs Windows, or Wine', skip: process.platform !== 'win32' },
    ],
    // Vitest would leave one core unused, and many tests spend some of their time waiting.
    maxWorkers: availableParallelism() + 1,
    unstubEnvs: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 15_000, interval: 50 } },
  },
});
