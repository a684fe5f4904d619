// The oldest Node that runs the bar, said once for each language that has to check it.
const MAJOR = 20;
const MINOR = 12;

export const OLDEST_NODE = `${MAJOR}.${MINOR}`;

export function isSupportedNode(version: string): boolean {
  return version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0;
}

/** Shell patterns that match what `node --version` prints. */
export const SUPPORTED_NODE_PATTERNS = 'v20.1[2-9].* | v20.[2-9][0-9].* | v2[1-9].* | v[3-9][0-9].*';

/** A script that exits 1 on an older Node, however old. */
export const NODE_CHECK_SCRIPT = `v=process.versions.node.split('.');process.exit(v[0]*1000+Number(v[1])>=${MAJOR * 1000 + MINOR}?0:1)`;
