// The quota segment as one line for another bar.
import { SECOND } from '../../basics/time';
import { type Config, quotaOptionsOf } from '../../config/config';
import { withoutPadding } from '../../look/pieces';
import { isOld, usableShare } from '../../quota/window';
import { type StyledBlock, styleBlocks, toolsFor } from '../../render/blocks';
import { defaultsOf } from '../../segments/option';
import { PRIORITY } from '../../segments/priorities';
import { quota, quotaBlocks } from '../../segments/quota';
import { QUOTA_OPTIONS } from '../../segments/quota-window';
import { localized } from '../../sources/config-file';
import { loadAccount } from '../../sources/quota-history';
import { runningReader } from '../../sources/usage/reader-job';
import { readSummary } from '../../sources/usage/summary';
import { attempt } from '../../system/last-error';
import { formatDuration } from '../../text/time';
import { clockTime, describeAdvice, describeVerdict } from '../../usage/verdict-words';
import { formatLine, type LineFormat, type LinePart } from '../other-bars';
import { currentSummary } from '../read-usage';
import { accountLabel, modelLastUsedOn, standingOn } from './account';

/** A running reader renews its summary at least this often. */
const READER_REPORTS_WITHIN = 8 * SECOND;

/** A shell prompt may run this constantly, so reuse a running reader's summary instead of scanning agy's files. */
async function recentSummary(config: Config) {
  const stored = attempt('reading usage', () => runningReader() && readSummary());
  return stored && Math.abs(Date.now() - stored.at) < READER_REPORTS_WITHIN ? stored : currentSummary(config);
}

/** Another bar's width is unknown, so each block says what ours would at about 120 columns. */
function partOf({ variants, colorRole }: StyledBlock): (LinePart & { fullText: string })[] {
  const brief = variants.findLast(({ priority }) => priority >= PRIORITY.pace);
  if (!brief) return [];
  const level = colorRole === 'warn' || colorRole === 'alarm' ? colorRole : 'calm';
  return [{ text: withoutPadding(brief.text), fullText: withoutPadding(variants.at(-1)?.text ?? ''), level }];
}

export async function quotaLine(
  format: LineFormat,
  id: string | undefined,
  typedModel: string | undefined,
  config: Config,
) {
  const tools = toolsFor(localized(config));
  const { divider } = tools.glyphs;
  if (id === undefined) return formatLine(format, { parts: [], divider, tooltip: [] });
  const summary = await recentSummary(config);
  const model = typedModel ?? modelLastUsedOn(id);
  const standing = standingOn(loadAccount(id, Date.now()), model, summary, config);
  const { verdict, now } = standing;

  const { warn, alarm, time } = quotaOptionsOf(config);
  const options = { ...defaultsOf(QUOTA_OPTIONS), warn, alarm, time, ...config.segments.quota, meter: false };
  const blocks = quotaBlocks(model, standing, options, tools);
  const windows = styleBlocks(blocks, quota, { ...options, priority: quota.priority }, config, tools).flatMap(partOf);
  // The blocks have the figure and the reset, so only the forecast, the advice and the age are left to say.
  const { words } = tools;
  const wording = { words, clock: time, now };
  const runsOutAt = verdict.limit?.runsOutAt;
  const old = verdict.own.find((window) => isOld(window, now));
  const remarks = [
    runsOutAt !== undefined && words('out', { time: `~${clockTime(runsOutAt, wording)}` }),
    verdict.advice && describeAdvice(verdict.advice, words)[1],
    old && words('old', { age: formatDuration(now - old.readAt, words) }),
  ].flatMap((text): LinePart[] => (text ? [{ text, level: 'calm' }] : []));

  const usableShares = verdict.own.map(usableShare);
  return formatLine(format, {
    parts: [...windows, ...remarks],
    divider,
    tooltip: [
      accountLabel(id, config),
      ...windows.map(({ fullText }) => fullText),
      ...describeVerdict(verdict, wording).slice(0, 1),
    ],
    percentage: usableShares.length > 0 ? Math.round(100 * Math.min(...usableShares)) : undefined,
  });
}
