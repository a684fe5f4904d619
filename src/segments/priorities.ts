/**
 * The order in which a row spends its width. Each variant of a block has a priority, and the row takes them from the
 * highest down until the next one doesn't fit. So a wider bar never shows less. No priority depends on a figure or an
 * alert, and so the layout stays the same all day.
 *
 * A segment's `priority` option, from 0 to 100, is that of its shortest variant.
 */
export const PRIORITY = {
  /** The shortest form of the message, where it shares a row. */
  message: 100,
  /** The state and the quota windows. */
  essential: 90,
  /** The model and the context. */
  main: 75,
  /** The rest of what 80 columns hold: the effort, the mode and the folder. */
  at80Columns: 65,
  /** The branch and the quota's reset time. */
  at100Columns: 60,
  /** What 120 columns add: the cache, and then the quota's pace. */
  at120Columns: 55,
  pace: 54,
  /** More of a name that was cut. */
  longerNames: 50,
  /** Blocks that show only at times, and segments that the default bar lacks. */
  extra: 40,
  detail: 30,
  fullDetail: 10,
} as const;
