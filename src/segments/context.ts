import { joinText } from '../look/pieces';
import type { Level } from '../quota/window';
import { formatPercent, formatTokens } from '../text/numbers';
import { RUNG } from './ladder';
import { flag, number } from './option';
import { defineSegment } from './segment';

export const context = defineSegment({
  id: 'context',
  summary: 'How much of the context window is used, as a share and in tokens',
  hiddenWhen: 'nothing has been sent to the model yet',
  priority: RUNG.context,
  label: 'context',
  icon: '\uf200',
  options: {
    meter: flag('Show a meter of the share used', false),
    warn: number('Warn from this share used, in percent', 0, 100, 75),
    alarm: number('Alarm from this share used, in percent', 0, 100, 90),
    warnTokens: number('Also warn from this many tokens', 1, 100_000_000),
  },
  render({ session, meter }, options) {
    const { share, tokens, size } = session.context;
    if (share === undefined && tokens === undefined) return undefined;

    const reaches = (percent: number) => share !== undefined && share >= percent / 100;
    const isLong = (tokens ?? 0) >= (options.warnTokens ?? Infinity);
    let level: Level = 'calm';
    if (reaches(options.warn) || isLong) level = 'warn';
    if (reaches(options.alarm)) level = 'alarm';

    const percent = share === undefined ? undefined : formatPercent(share);
    const count = tokens === undefined ? undefined : formatTokens(tokens);
    const countOfSize = size ? `${count}/${formatTokens(size)}` : count;
    const gauge = options.meter && share !== undefined ? meter(share) : undefined;
    // The count is the news when it caused the warning, or when it is all that we know.
    const earlyCount = isLong || !percent ? count : undefined;
    const wider = [
      { rung: RUNG.contextMeter, text: joinText(' ', [gauge, percent, earlyCount]) },
      { rung: RUNG.contextTokens, text: joinText(' ', [gauge, percent, count]) },
      { rung: RUNG.moreDetail, text: joinText(' ', [gauge, percent, countOfSize]) },
    ];
    return { tone: 'info', level, text: joinText(' ', [percent, earlyCount]), wider };
  },
});
