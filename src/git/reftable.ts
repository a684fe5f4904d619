import { basename, join } from 'node:path';
import { readBytes } from '../store/files';

/** References sort by name, so HEAD and its like lead a table's first block, ahead of all of `refs/`. */
const FIRST_BLOCK_BYTES = 4096;
const [DELETION, ONE_ID, TWO_IDS, SYMBOLIC] = [0, 1, 2, 3];

/** The references before `refs/` in one table: a target's name, a commit id, or '' for a deletion. */
function leadingReferences(table: Buffer): [name: string, target: string][] {
  const isVersion2 = table[4] === 2;
  const idLength = isVersion2 && table.toString('latin1', 24, 28) === 's256' ? 32 : 20;
  let at = isVersion2 ? 28 : 24;
  if (table.toString('latin1', 0, 4) !== 'REFT' || table.toString('latin1', at, at + 1) !== 'r') return [];

  // A block ends with its restart offsets and their count. One longer than we read ends beyond all that we need.
  const blockEnd = table.readUIntBE(at + 1, 3);
  const end = blockEnd <= table.length ? blockEnd - 2 - 3 * table.readUInt16BE(blockEnd - 2) : table.length;
  at += 4;

  const take = (length: number, encoding: BufferEncoding) => {
    at += length;
    return table.toString(encoding, at - length, at);
  };
  const varint = () => {
    for (let value = 0; ; value++) {
      const byte = table.readUInt8(at++);
      value = value * 128 + (byte & 0x7f);
      if (byte < 0x80) return value;
    }
  };

  const references: [string, string][] = [];
  for (let name = ''; at < end; ) {
    const [sharedLength, lengthAndType] = [varint(), varint()];
    name = name.slice(0, sharedLength) + take(Math.floor(lengthAndType / 8), 'utf8');
    if (name >= 'refs/') break;
    varint(); // The update index.
    const type = lengthAndType % 8;
    if (type === DELETION) references.push([name, '']);
    if (type === ONE_ID || type === TWO_IDS) references.push([name, take(type * idLength, 'hex')]);
    if (type === SYMBOLIC) references.push([name, take(varint(), 'utf8')]);
  }
  return references;
}

/** HEAD, CHERRY_PICK_HEAD and their like in a reftable repository, whose HEAD file is only a decoy. */
export function readReftableHead(gitDir: string): Map<string, string> {
  const folder = join(gitDir, 'reftable');
  const oldestFirst = readBytes(join(folder, 'tables.list'), FIRST_BLOCK_BYTES)?.toString().split('\n') ?? [];
  const tables = oldestFirst
    .filter(Boolean)
    .flatMap((name) => readBytes(join(folder, basename(name)), FIRST_BLOCK_BYTES) ?? []);
  return new Map(tables.flatMap(leadingReferences));
}
