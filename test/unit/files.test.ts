import { renameSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { replaceFile } from '../../src/system/files';
import { noteError, readLastError } from '../../src/system/last-error';
import { start } from '../support/host';
import { filesIn, inHome, read } from '../support/machine';

// Only Windows refuses a rename over an open file.
vi.mock('node:fs', async (original) => {
  const real = await original<typeof import('node:fs')>();
  return { ...real, renameSync: vi.fn(real.renameSync) };
});

function refuseRenames(times: number): void {
  for (let count = 0; count < times; count++) {
    vi.mocked(renameSync).mockImplementationOnce(() => {
      throw Object.assign(new Error('busy'), { code: 'EPERM' });
    });
  }
}

test('a state file that is open elsewhere for a moment is still replaced', () => {
  refuseRenames(3);
  replaceFile(inHome('state.json'), 'new');
  expect(read('state.json')).toBe('new');
});

test('one that stays open is given up, with no draft left', () => {
  refuseRenames(6);
  expect(() => replaceFile(inHome('state.json'), 'new')).toThrow('busy');
  expect(filesIn('.')).toEqual([]);
});

test('a swallowed error keeps its kind, and no path', async () => {
  const error = await start(inHome('dana/bin/node'), []).done.catch((failure) => failure);
  expect(error.message).toContain('dana');
  noteError('starting a background job', error);
  expect(readLastError().message).toBe('ENOENT in spawn');
});
