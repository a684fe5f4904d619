import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { expect, onTestFinished, test, vi } from 'vitest';
import { replaceFile } from '../../src/system/files';
import { filesIn, inHome, read } from '../support/machine';

/** Only Windows refuses a rename over an open file. */
function refuseRenames(times: number): void {
  const rename = vi.spyOn(fs, 'renameSync');
  for (let count = 0; count < times; count++) {
    rename.mockImplementationOnce(() => {
      throw Object.assign(new Error('busy'), { code: 'EPERM' });
    });
  }
  syncBuiltinESMExports();
  onTestFinished(() => {
    rename.mockRestore();
    syncBuiltinESMExports();
  });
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
