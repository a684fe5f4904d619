import { execFileSync, spawnSync } from 'node:child_process';
import { inHome, write } from './machine';

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'protocol.file.allow=always'];

export const git = (folder: string, ...args: string[]) =>
  execFileSync('git', [...IDENTITY, '-C', inHome(folder), ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();

/** For commands that may fail, or stop at a conflict. */
export const gitMayFail = (folder: string, ...args: string[]) =>
  spawnSync('git', [...IDENTITY, '-C', inHome(folder), ...args], { encoding: 'utf8' });

export function commit(folder: string, file: string, content: string): void {
  write(`${folder}/${file}`, content);
  git(folder, 'add', '.');
  git(folder, 'commit', '-qm', file);
}

/** A repository in the test's home, on `main`, with one commit. */
export function repository(folder: string, ...flags: string[]): string {
  git('.', 'init', '-q', '-b', 'main', ...flags, folder);
  commit(folder, 'a.txt', 'one\n');
  return inHome(folder);
}

export const hasReftable = spawnSync('git', ['init', '-h'], { encoding: 'utf8' }).stdout?.includes('ref-format');
