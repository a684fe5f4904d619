import { createReadStream, fstatSync, statSync } from 'node:fs';
import { InvalidArgumentError, Option } from 'commander';
import { Failure } from '../basics/failure';
import { DAY, HOUR, MINUTE, SECOND } from '../basics/time';
import { percentLeft } from '../quota/window';
import { errorCode } from '../system/files';
import { findName, suggest } from '../text/names';

const UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY };
const AMOUNT = /(\d+(?:\.\d+)?) *(ms|s|m|h|d) */g;

/** `90s`, `30m`, `1h30m` or `2d`, in milliseconds. A bare number is seconds. */
export function duration(typed: string): number {
  const text = typed.trim().toLowerCase();
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text) * SECOND;
  // In `1h30` the 30 could be minutes or seconds, so each part needs its unit.
  if (text === '' || text.replace(AMOUNT, '') !== '') {
    throw new InvalidArgumentError('Give a time with a unit on each part, such as 90s, 30m or 1h30m.');
  }
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(AMOUNT)) total += Number(amount) * (UNITS[unit] ?? SECOND);
  return total;
}

export function percent(typed: string): number {
  const value = Number.parseFloat(typed);
  if (!/^\d+(\.\d+)?%?$/.test(typed) || value > 100) throw new InvalidArgumentError('Give a percentage from 0 to 100.');
  if (value > 0 && value < 1 && !typed.endsWith('%')) {
    const meant = percentLeft(value);
    process.stderr.write(`This takes percent, so ${typed} means ${typed}%. For ${meant}%, give ${meant}.\n`);
  }
  return value;
}

export const wholeNumber = (low: number, high: number) => (typed: string) => {
  if (/^\d+$/.test(typed) && Number(typed) >= low && Number(typed) <= high) return Number(typed);
  throw new InvalidArgumentError(`Give a whole number from ${low}${high === Infinity ? ' up' : ` to ${high}`}.`);
};

export const oneOf =
  <Name extends string>(names: readonly Name[]) =>
  (typed: string): Name => {
    const name = findName(typed, names);
    if (name === undefined) throw new InvalidArgumentError(suggest(typed, names));
    return name;
  };

/** A flag with a fixed list of values, which the help and completion show. They match in any letter case. */
export const choiceOption = (flags: string, description: string, names: readonly string[]) =>
  new Option(flags, description).choices(names).argParser(oneOf(names));

/** A file's bytes, or stdin's for `-`. It stops reading once it has more than `limit`. */
export async function readInput(file: string, limit: number, remedy: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) break;
    }
  } catch (error) {
    throw new Failure(`Can't read ${file} (${errorCode(error)}).\n${remedy}`);
  }
  return Buffer.concat(chunks);
}

/** The input's modification time, if it is a regular file. Stdin counts when redirected, as in `< saved.json`. */
export function savedAt(file: string): number | undefined {
  const stats = file === '-' ? fstatSync(process.stdin.fd) : statSync(file);
  return stats.isFile() ? stats.mtimeMs : undefined;
}

/** The end of a command's help. Each line is what follows `agy-glance`. */
export function examples(lines: string[]): string {
  return ['', 'Examples:', ...lines.map((line) => `  agy-glance ${line}`)].join('\n');
}
