import { readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { defineStore } from '../../src/system/store';
import { writeUserFile } from '../../src/system/user-file';
import { inHome, read, write } from '../support/machine';

const store = defineStore<{ names: string[] }>({
  version: 3,
  migrations: { 1: ({ label }) => ({ name: label }), 2: ({ name }) => ({ names: [name] }) },
  isIntact: ({ names }) => Array.isArray(names),
});

test.each([
  ['{"version":1,"label":"a"}', { version: 3, names: ['a'] }],
  ['{"version":2,"name":"b"}', { version: 3, names: ['b'] }],
  ['{"version":3,"names":["c"]}', { version: 3, names: ['c'] }],
  ['{"version":3,"names":7}', undefined],
  ['{"version":4,"names":["d"]}', undefined],
  ['{"names":["e"]}', undefined],
  ['{"version":3,"nam', undefined],
])('%s is read as %j', (text, expected) => expect(store.read(write('record.json', text))).toEqual(expected));

test('a damaged file is replaced, and one from a newer release is left alone', () => {
  store.write(write('damaged.json', '{"vers'), { names: [] });
  expect(read('damaged.json')).toBe('{"version":3,"names":[]}');
  expect(() => store.write(write('newer.json', '{"version":4}'), { names: [] })).toThrow();
  expect(read('newer.json')).toBe('{"version":4}');
});

test("a user's file is written through a chain of links whose end is missing", { tags: 'posix' }, () => {
  symlinkSync('second', inHome('first'));
  symlinkSync('dotfiles/config.json', inHome('second'));
  writeUserFile(inHome('first'), 'kept');
  expect([readlinkSync(inHome('second')), readFileSync(inHome('dotfiles/config.json'), 'utf8')]).toEqual([
    'dotfiles/config.json',
    'kept',
  ]);
});
