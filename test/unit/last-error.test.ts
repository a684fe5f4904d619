import { expect, test } from 'vitest';
import { noteError, readLastError } from '../../src/system/last-error';
import { start } from '../support/host';
import { inHome } from '../support/machine';

test('a swallowed error keeps its kind, and no path', async () => {
  const error = await start(inHome('dana/bin/node'), []).done.catch((failure) => failure);
  expect(error.message).toContain('dana');
  noteError('starting a background job', error);
  expect(readLastError().message).toBe('ENOENT in spawn');
});
