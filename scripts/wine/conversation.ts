// Writes the conversation that the Wine check's `usage` reads, into the folder that is its argument.
import { randomUUID } from 'node:crypto';
import { writeConversation } from '../conversations';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder to write to.');
writeConversation(folder, { id: randomUUID(), calls: [{ id: randomUUID(), at: Date.now(), input: 1200, answer: 34 }] });
