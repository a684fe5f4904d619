// Writes to a conversation as a busy agy does, with many checkpoints: tsx scripts/busy-writer.ts FILE CALLS BYTES_A_CALL
// Each call has one token. The count so far is printed after each.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Database } from 'node-sqlite3-wasm';
import { addCalls } from './conversations';

async function write(file: string, calls: number, bytes: number): Promise<void> {
  const database = new Database(file);
  database.exec('pragma locking_mode = exclusive; pragma synchronous = off; pragma wal_autocheckpoint = 200');
  for (let count = 1; count <= calls; count++) {
    database.exec('begin');
    addCalls(database, {
      id: 'busy',
      calls: [{ id: randomUUID(), at: Date.now(), input: 1 }],
      context: 'x'.repeat(bytes),
    });
    database.exec('commit');
    console.log(count);
    await sleep(40);
  }
  database.close();
}

const [file = '', calls, bytes] = process.argv.slice(2);
void write(file, Number(calls), Number(bytes));
