import { join, resolve } from 'node:path';
import type { Parsed } from '../../payload/parse';
import { readText } from '../../system/files';
import { branchUrl, remotePage } from '../../text/links';
import { readLine } from './files';
import { findRepository } from './repository';

const MAX_CONFIG_BYTES = 1_000_000;

/** One value from a git config as git itself writes it. Includes and URL rewrites are not followed. */
function valueIn(config: string, section: string, key: string): string | undefined {
  const body = config.split(/^[ \t]*\[/m).find((part) => part.startsWith(`${section}]`));
  return new RegExp(`^\\s*${key}\\s*=\\s*"?([^\\s"]+)`, 'im').exec(body ?? '')?.[1];
}

/** The web page of the current branch, on the remote that it follows or else on `origin`. */
export function branchPage({ folder, sanitize }: Parsed): string | undefined {
  const repository = folder ? findRepository(folder) : undefined;
  if (!repository) return undefined;
  const { gitDir, head } = repository;
  const commonDir = resolve(gitDir, readLine(gitDir, 'commondir') ?? '.');
  const config = readText(join(commonDir, 'config'), MAX_CONFIG_BYTES) ?? '';

  const remoteName = valueIn(config, `branch "${head.branch}"`, 'remote') ?? 'origin';
  const page = remotePage(valueIn(config, `remote "${remoteName}"`, 'url') ?? '');
  const url = page && head.branch ? branchUrl(page, head.branch) : page;
  // A link with a personal value blanked out would lead nowhere.
  return url && sanitize(url) === url ? url : undefined;
}
