// Which running agy a refresh belongs to. The payload can't say: its ids are empty at first, and change with /new.

import { hashOf } from '../basics/hash';
import type { ProcessId } from '../sessions/record';
import { type Ancestor, identifyProcess, lineageOf, thisMachine } from '../system/processes';
import { folderKey, type Identity, liveSessions, readSession } from './sessions';

/** How many processes above us to look at: enough for agy, its shell, the user's script, and a pipeline in that. */
const MAX_DEPTH = 5;
const SHELL = /^-?(sh|ash|bash|dash|zsh|ksh|mksh|fish|busybox)$/;
const ADOPTS_ORPHANS = /^(init|systemd|launchd)$/;

/** A process between agy and us is a shell, or writes to the same pipe as we do. agy itself reads from that pipe. */
const isWrapper = ({ program, sharesOurOutput }: Ancestor) => SHELL.test(program) || sharesOurOutput;

function identityOf({ pid, startedAt }: ProcessId): Identity {
  const id = hashOf(`${pid} ${startedAt}`);
  return { id, host: { pid, startedAt, machine: thisMachine() }, before: readSession(id) };
}

/** Without a process to go by, a session is a folder in a terminal tab. */
function identityByFolder(folder: string | undefined): Identity {
  const id = hashOf(`${folder} ${process.env.WT_SESSION}`);
  return { id, before: readSession(id) };
}

function identityByLineage(lineage: Ancestor[], folder: string | undefined): Identity | undefined {
  const named = lineage.find(({ name }) => name === 'agy');
  if (named) return identityOf(named);
  const adopted = lineage.findIndex(({ pid, name }) => pid === 1 || ADOPTS_ORPHANS.test(name));
  const candidates = adopted === -1 ? lineage : lineage.slice(0, adopted);
  const host = candidates.find((ancestor) => !isWrapper(ancestor));
  if (host) return identityOf(host);

  // Only wrappers are left. Either agy cancelled this run and the wrapper script outlived it, or someone ran us from a
  // shell. Assume the former if this process has no session yet and another session is live in the same folder.
  const outermost = candidates.at(-1);
  const identity = outermost && identityOf(outermost);
  const key = folder && folderKey(folder);
  const isOrphanedRun = !identity?.before && liveSessions().some((record) => record.folderKey === key);
  return isOrphanedRun ? undefined : identity;
}

/** The session that this refresh belongs to, given our parent process. Undefined if agy has cancelled the refresh. */
export function identifySession(parent: number, folder?: string): Identity | undefined {
  // On Windows our parent is a cmd.exe that ends with us. Process 1 also adopts orphans.
  if (process.platform === 'win32' || parent <= 1) return identityByFolder(folder);
  const direct = identifyProcess(parent);
  if (!direct) return undefined;

  const identity = identityOf(direct);
  if (identity.before) return identity;
  const lineage = lineageOf(parent, MAX_DEPTH);
  return lineage.length > 0 ? identityByLineage(lineage, folder) : identity;
}
