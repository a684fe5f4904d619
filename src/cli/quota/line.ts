// The quota segment as one line for another bar.
import type { Config } from '../../config/config';
import { quotaOptionsOf } from '../../config/config';
import { plainText } from '../../look/pieces';
import { judge } from '../../quota/judgement';
import { recentLockOuts } from '../../quota/lock-outs';
import { roomIn } from '../../quota/window';
import type { StyledBlock } from '../../render/blocks';
import { styleBlocks } from '../../render/blocks';
import { toolsFor } from '../../render/tools';
import { RUNG } from '../../segments/ladder';
import { fallbacksOf } from '../../segments/option';
import { quota, quotaBlocks } from '../../segments/quota';
import { QUOTA_OPTIONS } from '../../segments/quota-options';
import { localized } from '../../sources/config-file';
import { loadAccount } from '../../sources/history';
import type { LineFormat, Part } from '../other-bars';
import { formatLine } from '../other-bars';
import { accountLabel } from './account';
import { modelLastUsedOn, standingOf } from './standing';

/** Another bar's width is unknown, so each block says what ours would at about 100 columns. */
function partOf({ forms, tone }: StyledBlock): (Part & { fullText: string })[] {
  const brief = forms.findLast(({ rung }) => rung >= RUNG.quotaReset);
  if (!brief) return [];
  const level = tone === 'warn' || tone === 'alarm' ? tone : 'calm';
  return [{ text: plainText(brief.text), fullText: plainText(forms.at(-1)?.text ?? ''), level }];
}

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

  const rooms = judge(windows, modelId, now).own.map(roomIn);
  const heading = account === undefined ? [] : [accountLabel(account, config)];
  return formatLine(format, {
    parts,
    divider: tools.glyphs.divider,
    tooltip: [...heading, ...parts.map(({ fullText }) => fullText)],
    percentage: rooms.length > 0 ? Math.round(100 * Math.min(...rooms)) : undefined,
  });
}
