import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { isSupportedNode, OLDEST_NODE } from '../../install/node-version';
import { runtimeState } from '../../install/runtime';
import { statePath } from '../../system/paths';
import type { Finding } from './finding';

export function checkNode(): Finding {
  const text = `Node ${process.versions.node}`;
  if (isSupportedNode(process.versions.node)) return { verdict: 'ok', text };
  return { verdict: 'fail', text, remedy: `Install Node ${OLDEST_NODE} or later, then run \`agy-glance init\`.` };
}

export function checkRuntime(): Finding {
  const state = runtimeState();
  if (state === 'current') return { verdict: 'ok', text: 'The runtime copy is up to date' };
  const text =
    state === 'missing' ? 'The runtime copy is missing' : 'The runtime copy is outdated: it differs from this version';
  return { verdict: 'fail', text, remedy: 'Run `agy-glance init`.' };
}

export function checkStateFolder(): Finding {
  let folder = statePath();
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  try {
    // The slash makes a file in the folder's place an error too.
    accessSync(`${folder}/`, constants.W_OK);
    return { verdict: 'ok', text: 'The state folder is writable' };
  } catch {
    return {
      verdict: 'fail',
      text: "The state folder can't be written: no history, sessions or git status",
      detail: folder,
      remedy: 'Make it a folder that you can write to, or set XDG_STATE_HOME.',
    };
  }
}
