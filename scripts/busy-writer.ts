// Writes to a conversation as a busy agy does, with many checkpoints: tsx scripts/busy-writer.ts FILE CALLS BYTES_A_CALL
// Each call has one token. The count so far is printed after each.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Database } from 'node-sqlite3-wasm';
import { writesOf } from './conversations';

async function keepWriting(file: string, calls: number, bytes: number): Promise<void> {
  const database = new Database(file);
  database.exec('pragma locking_mode = exclusive; pragma synchronous = off; pragma wal_autocheckpoint = 200');
  for (let count = 1; count <= calls; count++) {
    const call = { id: randomUUID(), at: Date.now(), input: 1 };
    // Each write is a transaction of its own, as in the engine.
    for (const write of writesOf(call, { id: 'busy', calls: [call], prompt: 'x'.repeat(bytes / 2) })) write(database);
    console.log(count);
    await sleep(40);
  }
  database.close();
}

const [file = '', calls, bytes] = process.argv.slice(2);
void keepWriting(file, Number(calls), Number(bytes));
