import { clean } from '../../text/sanitize';
import { colors } from '../terminal';

/** `note` is about the past, or a matter of degree, and leaves the installation healthy. */
export interface Finding {
  verdict: 'ok' | 'note' | 'fail';
  /** Safe for a public report. */
  text: string;
  remedy?: string;
  /** Paths, commands and other words of the user's: for their eyes only. */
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
