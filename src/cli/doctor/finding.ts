import { clean } from '../../text/sanitize';
import { colors } from '../terminal';

/** A `note` reports a past or minor problem. Only a `fail` makes `doctor` exit 1. */
export interface Finding {
  verdict: 'ok' | 'note' | 'fail';
  /** Safe for a public report. */
  text: string;
  remedy?: string;
  /** May hold paths, commands and other private text, so it stays out of the public report. */
  detail?: string;
}

const PAINT = { ok: colors.green, note: colors.yellow, fail: colors.red };
const INDENT = '      ';

export function forTerminal({ verdict, text, detail, remedy }: Finding): string[] {
  const lines = [`${PAINT[verdict](verdict.padEnd(4))}  ${text}`];
  if (detail) lines.push(INDENT + colors.dim(clean(detail)));
  if (remedy) lines.push(INDENT + remedy);
  return lines;
}
