// The format is described at https://git-scm.com/docs/reftable.
import { basename, join } from 'node:path';
import { readBytes } from '../../system/files';

/** References sort by name, so HEAD and its like lead a table's first block, ahead of all of `refs/`. */
const FIRST_BLOCK_BYTES = 4096;
const BLOCK_HEADER_BYTES = 4;

// What a record holds.
const DELETION = 0;
const ONE_ID = 1;
const TWO_IDS = 2;
const SYMBOLIC = 3;

/** Reads a table's values one after another. */
class Cursor {
  constructor(
    private readonly table: Buffer,
    public position: number,
  ) {}

  text(length: number, encoding: BufferEncoding): string {
    const start = this.position;
    this.position += length;
    return this.table.toString(encoding, start, this.position);
  }

  /** Seven bits to a byte; the eighth says that another byte follows. */
  varint(): number {
    let value = 0;
    while (true) {
      const byte = this.table.readUInt8(this.position);
      this.position += 1;
      value = value * 128 + (byte & 0x7f);
      if (byte < 0x80) return value;
      value += 1;
    }
  }

  skipVarint(): void {
    this.varint();
  }
}

/** Where the first block's records end. After them come restart offsets of three bytes, and their count in two. */
function endOfRecords(table: Buffer, blockStart: number): number {
  const blockEnd = table.readUIntBE(blockStart + 1, 3);
  // A block that is longer than we read ends beyond all that we need.
  if (blockEnd > table.length) return table.length;
  const restarts = table.readUInt16BE(blockEnd - 2);
  return blockEnd - 2 - 3 * restarts;
}

/** The references before `refs/` in one table: a target's name, a commit id, or '' for a deletion. */
function leadingReferences(table: Buffer): [name: string, target: string][] {
  const isVersion2 = table[4] === 2;
  const isSha256 = isVersion2 && table.toString('latin1', 24, 28) === 's256';
  const idLength = isSha256 ? 32 : 20;
  const blockStart = isVersion2 ? 28 : 24;
  const isReftable = table.toString('latin1', 0, 4) === 'REFT';
  const startsWithReferences = table.toString('latin1', blockStart, blockStart + 1) === 'r';
  if (!isReftable || !startsWithReferences) return [];

  const end = endOfRecords(table, blockStart);
  const cursor = new Cursor(table, blockStart + BLOCK_HEADER_BYTES);
  const references: [string, string][] = [];
  let name = '';
  while (cursor.position < end) {
    // A name is stored as the length that it shares with the one before, and the rest.
    const sharedLength = cursor.varint();
    const lengthAndType = cursor.varint();
    const restLength = Math.floor(lengthAndType / 8);
    const type = lengthAndType % 8;
    name = name.slice(0, sharedLength) + cursor.text(restLength, 'utf8');
    if (name >= 'refs/') break;

    cursor.skipVarint(); // The update index.
    if (type === DELETION) references.push([name, '']);
    if (type === ONE_ID) references.push([name, cursor.text(idLength, 'hex')]);
    if (type === TWO_IDS) references.push([name, cursor.text(2 * idLength, 'hex')]);
    if (type === SYMBOLIC) references.push([name, cursor.text(cursor.varint(), 'utf8')]);
  }
  return references;
}

/** HEAD, CHERRY_PICK_HEAD and their like in a reftable repository, whose HEAD file is only a placeholder. */
export function readReftableHead(gitDir: string): Map<string, string> {
  const folder = join(gitDir, 'reftable');
  const list = readBytes(join(folder, 'tables.list'), FIRST_BLOCK_BYTES)?.toString() ?? '';
  const oldestFirst = list.split('\n').filter(Boolean);
  const tables = oldestFirst.flatMap((name) => readBytes(join(folder, basename(name)), FIRST_BLOCK_BYTES) ?? []);
  // A later table's record replaces an earlier one's.
  return new Map(tables.flatMap(leadingReferences));
}
