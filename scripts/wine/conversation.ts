// For the Wine check: writes a conversation whose one call has just ended. Its arguments are FOLDER ID INPUT_TOKENS.
import { randomUUID } from 'node:crypto';
import { writeConversation } from '../conversations';

const [folder = '', id = '', input] = process.argv.slice(2);
writeConversation(folder, { id, calls: [{ id: randomUUID(), at: Date.now(), input: Number(input), answer: 34 }] });
