// `config add` and `config remove`.

import { EXIT_USAGE, Failure } from '../../basics/failure';
import { parseConfig, SPACER, typeOf } from '../../config/config';
import {
  type Arrangement,
  arrangementOf,
  CONTENT_OPTIONS,
  type Placement,
  refuseFaultyRows,
  withArrangement,
  withoutSegment,
  withSegment,
} from '../../config/rows';
import { SEGMENTS } from '../../segments/registry';
import { configFile } from '../../system/paths';
import { findName, suggest } from '../../text/names';
import { clean } from '../../text/sanitize';
import { say } from '../terminal';
import { saveEdit } from './save';

export const SEGMENT_NAMES = [...SEGMENTS.map(({ id }) => id), SPACER];

function segmentNamed(typed: string): string {
  const name = findName(typed, SEGMENT_NAMES);
  if (!name) throw new Failure(`Unknown segment "${clean(typed)}". ${suggest(typed, SEGMENT_NAMES)}`, EXIT_USAGE);
  return name;
}

/** Gives the new rows; undefined if they stay as they were. */
async function editRows(change: (rows: Arrangement) => Arrangement): Promise<Arrangement | undefined> {
  let changed: Arrangement | undefined;
  await saveEdit((text) => {
    const config = parseConfig(text);
    refuseFaultyRows(config, configFile());
    const before = arrangementOf(config);
    const after = change(before);
    if (after === before) return text;
    changed = after;
    return withArrangement(text, after);
  });
  return changed;
}

const sayRows = (rows: Arrangement) => say(...rows.map((row, at) => `Row ${at + 1}: ${row.map(typeOf).join(' ')}`));

export async function addSegment(typed: string, { row, after }: Placement): Promise<void> {
  const type = segmentNamed(typed);
  const place = { row, after: after === undefined ? undefined : segmentNamed(after) };
  const rows = await editRows((current) => withSegment(current, type, place));
  if (!rows) return say(`The bar has ${type} already. To move it, give --row or --after.`);
  sayRows(rows);
  const option = CONTENT_OPTIONS[type];
  if (!option) return;
  const inRow = rows.findIndex((items) => items.includes(type));
  const key = `rows.${inRow}.${rows[inRow]?.indexOf(type)}.${option}`;
  say(`Give it something to show: agy-glance config set ${key} ...`);
}

export async function removeSegment(typed: string): Promise<void> {
  const type = segmentNamed(typed);
  const rows = await editRows((current) => withoutSegment(current, type));
  if (rows) sayRows(rows);
  else say(`The bar has no ${type}.`);
}
