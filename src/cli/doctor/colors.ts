import { loadConfig } from '../../sources/config-file';
import { colorSupport } from '../../system/environment';
import type { Finding } from './finding';

const USES_256_COLORS_OR_MORE = /\x1b\[[\d;]*[34]8;[25];/;

const REMEDIES = {
  NO_COLOR: 'Unset NO_COLOR to see it.',
  FORCE_COLOR: 'Unset FORCE_COLOR, or set it to 2 for 256 colours or 3 for all.',
  TERM: 'If your terminal has more colours, start agy with TERM=xterm-256color or COLORTERM=truecolor.',
};

/** Says why a theme doesn't show. `bar` is what the registered command printed, which may set variables of its own. */
export function checkColors(bar: string): Finding[] {
  const { theme } = loadConfig();
  const { depth, decidedBy } = colorSupport();
  if (theme === 'terminal' || depth >= 8 || USES_256_COLORS_OR_MORE.test(bar)) return [];
  const allowed = depth === 0 ? 'none' : 'only 16';
  return [
    {
      verdict: 'note',
      text: `The theme ${theme} doesn't show: it needs 256 colours, and ${decidedBy} allows ${allowed}`,
      detail: `${decidedBy}=${process.env[decidedBy] ?? ''}`,
      remedy: REMEDIES[decidedBy],
    },
  ];
}
