import { readText, replaceFile } from './files';

/** The format of every JSON file in the state folder. Raising it takes a migration: see docs/architecture.md. */
const FORMAT_VERSION = 1;

/** A command's job holds a whole payload. */
const MAX_RECORD_BYTES = 40_000_000;

type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** One of our own records. Damage is the same as absence: the next write mends it. */
export function parseRecord<T>(text: string, isIntact: (fields: Fields) => boolean): T | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isFields(value) && value.version === FORMAT_VERSION && isIntact(value) ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}

export function readRecord<T>(file: string, isIntact: (fields: Fields) => boolean): T | undefined {
  const text = readText(file, MAX_RECORD_BYTES);
  return text ? parseRecord<T>(text, isIntact) : undefined;
}

export function formatRecord(record: object): string {
  return JSON.stringify({ version: FORMAT_VERSION, ...record });
}

export function writeRecord(file: string, record: object): void {
  replaceFile(file, formatRecord(record));
}
