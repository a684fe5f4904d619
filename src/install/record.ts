import { dirname, join } from 'node:path';
import { dataPath } from '../store/paths';
import { formatRecord, isFields, readRecord } from '../store/records';
import { writeUserFile } from '../store/user-file';
import type { Slot, SlotName } from './settings';

/** What `init` did to one settings file. */
export interface Installation {
  file: string;
  /** `previous` is the slot's value before ours, as JSON text; null when the key was absent. */
  slots: Partial<Record<SlotName, { command: string; previous: string | null }>>;
}

export const recordFile = () => dataPath('install.json');

/** The latest first. */
export function readInstallations(file = recordFile()): Installation[] {
  const isInstallation = (value: unknown) => isFields(value) && typeof value.file === 'string' && isFields(value.slots);
  const record = readRecord<{ installations: Installation[] }>(
    file,
    ({ installations }) => Array.isArray(installations) && installations.every(isInstallation),
  );
  return record?.installations ?? [];
}

export function writeInstallations(installations: Installation[]): void {
  writeUserFile(recordFile(), `${formatRecord({ installations })}\n`);
}

/** Whether a slot runs our launcher and nothing else. A script of the user's that calls it is theirs. */
export function isOurs({ command }: Slot, registered?: string): boolean {
  if (command === undefined) return false;
  return (
    command === registered || /^(exec )?('.*|[^\s;|&]*)agy-glance[\\/]statusline(\.cmd)?'?( title)?$/.test(command)
  );
}

/** What our command replaced in a slot, from the record beside its launcher: XDG_DATA_HOME may have changed since. */
export function recordedBeside(command: string, file: string, slot: SlotName) {
  const launcher = command
    .replace(/^exec | title$/g, '')
    .replace(/^'|'$/g, '')
    .replaceAll(`'\\''`, "'");
  return readInstallations(join(dirname(launcher), 'install.json')).find((it) => it.file === file)?.slots[slot];
}
