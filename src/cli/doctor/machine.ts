import { isLauncherTuned } from '../../install/command';
import { isSupportedNode, OLDEST_NODE } from '../../install/node-version';
import { runtimeState } from '../../install/runtime';
import { stateFolderFault } from '../../system/state-folder';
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

export function checkTuning(): Finding[] {
  if (runtimeState() !== 'current' || isLauncherTuned()) return [];
  const text = 'The bar starts the slow way, because its Node is not one that init has tried';
  return [{ verdict: 'note', text, remedy: 'Run `agy-glance init` to speed it up.' }];
}

export function checkStateFolder(): Finding {
  const fault = stateFolderFault();
  if (!fault) return { verdict: 'ok', text: 'The state folder is writable' };
  return {
    verdict: 'fail',
    text: `The state folder can't be written (${fault.cause}): no history, sessions or git status`,
    detail: fault.folder,
    remedy: 'Make it a folder that you own and that has free space, or set XDG_STATE_HOME.',
  };
}
