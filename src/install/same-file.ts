import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';

const realPath = (path: string) => (existsSync(path) ? realpathSync.native(path) : resolve(path));

/** Whether two paths lead to one file, through whatever links. */
export const isSameFile = (one: string, other: string) => realPath(one) === realPath(other);
