/**
 * The order in which a row spends its width. Every form of every block has a rung, and the row takes the rungs from
 * the top until the next one doesn't fit. So a wider bar never shows less.
 *
 * A rung that is named after a segment is that segment's alone, so that moving it moves nothing else.
 *
 * A segment's `priority` is the rung of its shortest form. Alerts lie above 100, out of the reach of any priority.
 */
export const RUNG = {
  // What needs the user, in as few cells as possible.
  quotaAlarm: 210,
  alarm: 200,
  stateAlarmWord: 190,
  warning: 150,

  // What the bar is for.
  quota: 95,
  state: 85,
  quotaSecondWindow: 80,
  model: 75,

  // What to do about an alert.
  alertCause: 74,
  quotaWayRound: 73,
  quotaAlertReset: 72,
  configHint: 71,
  sessions: 70,

  // What a terminal of 80 columns should hold.
  modelVersion: 69,
  quotaWord: 68,
  stateRareWord: 68,
  quotaAge: 67,
  quotaTurnsLeft: 66,
  context: 65,
  quotaBesideAlarm: 64,
  quotaReturnSoon: 63,
  git: 60,
  quotaPace: 59,
  gitName: 58,
  sessionsName: 58,
  quotaReset: 57,

  // From 100 to 120 columns.
  cache: 56,
  vim: 55,
  account: 54,
  quotaMeter: 53,
  contextMeter: 53,
  quotaReturnLater: 52,
  host: 52,
  mode: 50,
  subagents: 48,
  project: 45,
  path: 45,
  gitDistance: 44,
  modelEffort: 43,
  modeName: 43,
  queued: 42,
  tasks: 40,
  quotaOtherFamilies: 39,
  agent: 38,
  usage: 37,
  command: 36,
  sandbox: 35,
  turn: 34,

  // Wide terminals, and rows with few segments.
  detail: 33,
  cost: 32,
  quotaSecondReset: 31,
  quotaFullWording: 30,
  contextTokens: 29,
  text: 28,
  fullWording: 27,
  tokens: 25,
  quotaSecondPace: 24,
  artifacts: 22,
  title: 20,
  stateWord: 19,
  quotaSecondMeter: 17,
  plan: 15,
  moreDetail: 12,
  version: 10,
  allDetail: 5,
  last: 0,
} as const;

/** The highest rung that a priority can name. */
export const TOP_PRIORITY = 100;
