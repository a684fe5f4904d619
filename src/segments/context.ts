import type { Level } from '../quota/window';
import { formatPercent, formatTokens } from '../text/numbers';
import { number } from './option';
import { defineSegment } from './segment';

export const context = defineSegment({
  id: 'context',
  summary: 'How much of the context window is used, as a share and in tokens',
  hiddenWhen: 'nothing has been sent to the model yet',
  priority: 65,
  label: 'ctx',
  icon: '\uf200',
  options: {
    warn: number('Warn from this share used, in percent', 0, 100, 75),
    alarm: number('Alarm from this share used, in percent', 0, 100, 90),
    warnTokens: number('Also warn from this many tokens', 1, 100_000_000),
  },
  render({ session }, options) {
    const { share, tokens, size } = session.context;
    if (share === undefined && tokens === undefined) return undefined;

    const reaches = (percent: number) => share !== undefined && share >= percent / 100;
    const isLong = (tokens ?? 0) >= (options.warnTokens ?? Infinity);
    let level: Level = 'calm';
    if (reaches(options.warn) || isLong) level = 'warn';
    if (reaches(options.alarm)) level = 'alarm';
    const percent = share === undefined ? '' : formatPercent(share);
    const counted = `${percent} ${tokens === undefined ? '' : formatTokens(tokens)}`.trim();
    const forms = [size ? `${counted}/${formatTokens(size)}` : counted, counted];
    return { tone: 'info', level, forms: isLong || !percent ? forms : [...forms, percent] };
  },
});
