// The quota segment as one line for another bar.
import type { Config } from '../../config/config';
import { quotaOptionsOf } from '../../config/config';
import { glyphsFor } from '../../look/glyphs';
import { plainText } from '../../look/pieces';
import { escapeMarkup } from '../../notify/routes';
import { judge } from '../../quota/judgement';
import { recentLockOuts } from '../../quota/lock-outs';
import { type Level, roomIn } from '../../quota/window';
import type { StyledBlock } from '../../render/blocks';
import { styleBlocks } from '../../render/blocks';
import { toolsFor } from '../../render/tools';
import { RUNG } from '../../segments/ladder';
import { fallbacksOf } from '../../segments/option';
import { quota, quotaBlocks } from '../../segments/quota';
import { QUOTA_OPTIONS } from '../../segments/quota-options';
import { localized } from '../../sources/config-file';
import { loadAccount } from '../../sources/history';
import { accountLabel } from './account';
import { modelLastUsedOn, standingOf } from './standing';

export const LINE_FORMATS = ['plain', 'ansi', 'tmux', 'waybar'] as const;
export type LineFormat = (typeof LINE_FORMATS)[number];

interface Part {
  text: string;
  fullText: string;
  level: Level;
}

/** The other bar has a theme of its own, so only alerts bring colour. */
const STYLES = {
  ansi: { warn: '\x1b[1;33m', alarm: '\x1b[1;31m', end: '\x1b[0m' },
  tmux: { warn: '#[fg=black,bg=yellow,bold]', alarm: '#[fg=brightwhite,bg=red,bold]', end: '#[default]' },
};
const CALM_IN_ANSI = '\x1b[32m';

/** Another bar's width is unknown, so each block says what ours would at about 100 columns. */
function partOf({ forms, tone }: StyledBlock): Part[] {
  const brief = forms.findLast(({ rung }) => rung >= RUNG.quotaReset);
  if (!brief) return [];
  const level = tone === 'warn' || tone === 'alarm' ? tone : 'calm';
  return [{ text: plainText(brief.text), fullText: plainText(forms.at(-1)?.text ?? ''), level }];
}

function styled({ text, level }: Part, format: 'plain' | 'ansi' | 'tmux'): string {
  if (format === 'plain') return text;
  if (format === 'ansi') return (level === 'calm' ? CALM_IN_ANSI : STYLES.ansi[level]) + text + STYLES.ansi.end;
  // tmux reads # as the start of a format.
  const inert = text.replaceAll('#', '##');
  return level === 'calm' ? inert : STYLES.tmux[level] + inert + STYLES.tmux.end;
}

/** Without a reading the line is empty, which hides it. */
export function quotaLine(format: LineFormat, account: string | undefined, model: string | undefined, config: Config) {
  const now = Date.now();
  const stored = account === undefined ? undefined : loadAccount(account, now);
  const tracks = stored?.tracks ?? [];
  const windows = stored ? standingOf(stored, now, config).windows : [];
  const modelId = model ?? modelLastUsedOn(account);

  const { warn, alarm, time } = quotaOptionsOf(config);
  const options = { ...fallbacksOf(QUOTA_OPTIONS), warn, alarm, time, ...config.segments.quota, meter: false };
  const tools = toolsFor(localized(config));
  const facts = { now, home: '', quota: windows, lockOuts: recentLockOuts({}, tracks, now) };
  const blocks = quotaBlocks(modelId, options, { ...tools, facts });
  const parts = styleBlocks(blocks, quota, { ...options, priority: RUNG.quota }, config, tools).flatMap(partOf);
  const divider = ` ${glyphsFor(config.glyphs).divider} `;
  if (format !== 'waybar') return parts.map((part) => styled(part, format)).join(divider);

  const rooms = judge(windows, modelId, now).own.map(roomIn);
  const heading = account === undefined ? [] : [accountLabel(account, config)];
  return JSON.stringify({
    text: escapeMarkup(parts.map(({ text }) => text).join(divider)),
    tooltip: escapeMarkup([...heading, ...parts.map(({ fullText }) => fullText)].join('\n')),
    class: ['alarm', 'warn'].find((level) => parts.some((part) => part.level === level)) ?? 'calm',
    percentage: rooms.length > 0 ? Math.round(100 * Math.min(...rooms)) : undefined,
  });
}
