import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
// The source loads a few modules lazily, with `require`.
import 'tsx/cjs';
import fc from 'fast-check';
import { afterAll, afterEach, beforeEach, vi } from 'vitest';
import { stopReader } from '../../src/sources/usage/reader-job';

// Only the native call spells out a short Windows name, such as RUNNER~1, as git does.
const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'agy-glance-test-')));

/** Windows names the home in USERPROFILE, and git reads HOME there too. */
function moveHome(folder: string): void {
  Object.assign(process.env, { HOME: folder, USERPROFILE: folder });
}

for (const name of Object.keys(process.env)) {
  if (
    /^(XDG_|GIT_|SSH_|AGY_(?!GLANCE_(CAPTURES|SERIES|SESSION|USAGE|POWERLINE|WITHOUT_PROC|THOROUGH))|NO_COLOR|FORCE_COLOR|NODE_OPTIONS|NODE_EXTRA|COLUMNS|NVM_|FNM_|WT_|WSL|TMUX|DBUS_)/.test(
      name,
    )
  )
    delete process.env[name];
}
moveHome(root);
Object.assign(process.env, { TZ: 'UTC', GIT_CONFIG_NOSYSTEM: '1' });
fc.configureGlobal({ seed: 20_261_225 });

// Every test gets a home of its own.
beforeEach(() => moveHome(mkdtempSync(join(root, 'home-'))));
// The reader would follow a turn that a test left running.
afterEach(() => {
  try {
    stopReader();
  } catch {
    // The test has broken its state folder.
  }
});
// A background job may still be writing there.
afterAll(() => vi.waitFor(() => rmSync(root, { recursive: true, force: true }), { timeout: 8000, interval: 200 }));
