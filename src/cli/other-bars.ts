// One line for another bar, such as tmux's, in that bar's own markup.

import { escapeMarkup } from '../notify/desktop';
import type { Level } from '../quota/window';

export const LINE_FORMATS = ['plain', 'ansi', 'tmux', 'waybar'] as const;
export type LineFormat = (typeof LINE_FORMATS)[number];

export interface LinePart {
  text: string;
  level: Level;
}

interface OtherBarLine {
  parts: LinePart[];
  divider: string;
  /** Only waybar shows these two. */
  tooltip: string[];
  percentage?: number;
}

/** The other bar has a theme of its own, so only alerts bring colour. */
const STYLES = {
  ansi: { warn: '\x1b[1;33m', alarm: '\x1b[1;31m', end: '\x1b[0m' },
  tmux: { warn: '#[fg=black,bg=yellow,bold]', alarm: '#[fg=brightwhite,bg=red,bold]', end: '#[default]' },
};
const CALM_IN_ANSI = '\x1b[32m';

function styled({ text, level }: LinePart, format: 'plain' | 'ansi' | 'tmux'): string {
  if (format === 'plain') return text;
  if (format === 'ansi') return (level === 'calm' ? CALM_IN_ANSI : STYLES.ansi[level]) + text + STYLES.ansi.end;
  // tmux reads # as the start of a format.
  const inert = text.replaceAll('#', '##');
  return level === 'calm' ? inert : STYLES.tmux[level] + inert + STYLES.tmux.end;
}

/** Without parts the line is empty, which hides it. */
export function formatLine(format: LineFormat, { parts, divider, tooltip, percentage }: OtherBarLine): string {
  if (format !== 'waybar') return parts.map((part) => styled(part, format)).join(` ${divider} `);
  return JSON.stringify({
    text: escapeMarkup(parts.map(({ text }) => text).join(` ${divider} `)),
    tooltip: escapeMarkup(tooltip.join('\n')),
    class: ['alarm', 'warn'].find((level) => parts.some((part) => part.level === level)) ?? 'calm',
    percentage,
  });
}
