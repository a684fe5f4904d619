import type { Command } from 'commander';
import { type Config, optionsFinder, quotaOptionsOf } from '../../config/config';
import { glyphsFor } from '../../look/glyphs';
import { rulerFor } from '../../look/width';
import type { AgentState } from '../../payload/session';
import type { Level } from '../../quota/window';
import { toolsFor } from '../../render/blocks';
import { context as contextSegment } from '../../segments/context';
import { describeNeed } from '../../segments/sessions';
import { clockOf, type Need, type SessionRecord, sessionsInNeed, sortByUrgency } from '../../sessions/record';
import { isUnderWay } from '../../sessions/turn';
import { loadConfig, localized } from '../../sources/config-file';
import { loadAccount } from '../../sources/quota-history';
import { liveSessions, retireEndedSessions, withVisits } from '../../sources/sessions';
import { attempt } from '../../system/last-error';
import { homeFolder } from '../../system/paths';
import { localPidOf } from '../../system/processes';
import { panesOn, terminalOfProcess } from '../../system/terminals';
import { abbreviateHome, folderName } from '../../text/folder';
import { formatCost, formatTokens } from '../../text/numbers';
import { formatDuration, formatIso } from '../../text/time';
import { ENGLISH_WORDS } from '../../text/words';
import { nearnessToLimit } from '../../usage/context-limit';
import { rounded } from '../../usage/entry';
import type { SessionUsage } from '../../usage/session-usage';
import { standingOf } from '../../usage/standing';
import { type Verdict, verdictOn } from '../../usage/verdict';
import { describeVerdict } from '../../usage/verdict-words';
import { choiceOption, examples } from '../arguments';
import { formatLine, LINE_FORMATS, type LineFormat, type LinePart } from '../other-bars';
import { currentSummary } from '../read-usage';
import { type Column, table } from '../table';
import { colors, LEVEL_COLORS, reportWidth, say, wrap } from '../terminal';

const LEVELS: Record<Need, Level> = { approval: 'alarm', error: 'alarm', review: 'warn', finished: 'calm' };

/** One line for another bar: the sessions that need the user by name, and a count of the rest. */
function sessionsLine(format: LineFormat, sessions: SessionRecord[], config: Config): string {
  const tools = toolsFor(localized(config));
  const parts = sessionsInNeed(sessions, Date.now()).map((session): LinePart => {
    const level = LEVELS[session.need];
    const text = describeNeed(session, homeFolder(), tools);
    return { level, text: level === 'calm' ? text : `${tools.glyphs[level]} ${text}` };
  });
  const count = sessions.length - parts.length;
  const rest = tools.words(count === 1 ? 'session' : 'sessions', { count });
  if (count > 0) parts.push({ level: 'calm', text: parts.length > 0 ? `+${rest}` : rest });

  const tooltip = sessions.map(({ cwd = 'agy', state }) => `${abbreviateHome(cwd, homeFolder())}: ${state}`);
  return formatLine(format, { parts, divider: tools.glyphs.divider, tooltip });
}

const STATE_COLORS: Partial<Record<AgentState, (text: string) => string>> = {
  approval: colors.red,
  error: colors.red,
  review: colors.yellow,
  working: colors.green,
};

/** A session, with what the record of calls says of it and of its quota. */
type SessionWithUsage = SessionRecord & { usage?: SessionUsage; verdict?: Verdict };

async function withUsage(sessions: SessionRecord[], config: Config): Promise<SessionWithUsage[]> {
  if (sessions.length === 0) return [];
  const summary = await currentSummary(config);
  return sessions.map((session) => {
    const machineTime = Date.now();
    const now = clockOf(session, machineTime);
    const account = loadAccount(session.account ?? '', now);
    const others = sessions.filter((each) => each !== session);
    const standing = standingOf(session, { account, others, summary, settings: config, now, machineTime });
    const verdict = verdictOn(
      session.modelId,
      { ...standing, isWorking: isUnderWay(session.turn) },
      quotaOptionsOf(config),
    );
    return { ...session, usage: standing.usage, verdict };
  });
}

/** The sessions' quota alerts without duplicates, worded as in the bar's message segment. */
function alertsOn(sessions: SessionWithUsage[], config: Config): string[] {
  const wording = { words: ENGLISH_WORDS, clock: quotaOptionsOf(config).time, now: Date.now() };
  const alerts = new Map<string, Level>();
  for (const { verdict } of sessions) {
    const [text] = verdict ? describeVerdict(verdict, wording) : [];
    const level = verdict?.limit?.level ?? 'calm';
    if (level !== 'calm') alerts.set(`${glyphsFor(config.glyphs)[level]} ${text}`, level);
  }
  return [...alerts].flatMap(([text, level]) => ['', ...wrap(text, reportWidth()).map(LEVEL_COLORS[level])]);
}

/** Undefined while we have no priced call of the turn. */
const turnCostOf = ({ usage }: SessionWithUsage) => (usage?.turn?.dollars ? usage.turn : undefined);

function toJson(session: SessionWithUsage) {
  const { id, cwd, title, model, state, turn, since, seenAt, host, tmux, context, usage } = session;
  const cost = turnCostOf(session);
  const terminal = terminalOfProcess(localPidOf(host));
  const [pane] = panesOn(terminal, tmux?.socket);
  return {
    id,
    cwd: cwd ?? null,
    title: title ?? null,
    model: model ?? null,
    state,
    turn: turn?.number ?? 0,
    since: formatIso(since),
    seenAt: formatIso(seenAt),
    pid: host?.pid ?? null,
    tty: terminal ?? null,
    tmuxPane: pane?.id ?? null,
    contextTokens: context?.tokens ?? null,
    contextLimit: usage?.contextLimit ?? null,
    turnCost: cost ? rounded(cost.dollars) : null,
  };
}

function contextCell({ context, usage }: SessionWithUsage, config: Config): string {
  if (!context) return '';
  const limit = usage?.contextLimit;
  if (!limit) return formatTokens(context.tokens);
  const text = `${formatTokens(context.tokens)}/${formatTokens(limit)}`;
  const level = nearnessToLimit(context.tokens / limit, optionsFinder(config)(contextSegment)[0]);
  return level === 'calm' ? text : LEVEL_COLORS[level](`${glyphsFor(config.glyphs)[level]} ${text}`);
}

function turnCostCell(session: SessionWithUsage, warnMark: string): string {
  const cost = turnCostOf(session);
  if (!cost) return '';
  const text = `~${formatCost(cost)}`;
  return session.usage?.isTurnCostly ? colors.yellow(`${warnMark} ${text}`) : text;
}

export function sessionTable(sessions: SessionWithUsage[]): string[] {
  const config = loadConfig();
  const ruler = rulerFor(config);
  const { state: marks, warn } = glyphsFor(config.glyphs);
  const coloredState = (state: AgentState) => (STATE_COLORS[state] ?? String)(`${marks[state]} ${state}`);
  // A long path gives way to the folder's name, because cutting it would drop that name.
  const folderOf = ({ cwd = '' }: SessionRecord) => {
    const whole = abbreviateHome(cwd, homeFolder());
    return ruler.width(whole) <= reportWidth() / 4 ? whole : folderName(cwd, homeFolder());
  };
  const columns: Column[] = [
    { heading: 'Session', cells: sessions.map(({ id }) => id) },
    { heading: 'State', cells: sessions.map(({ state }) => coloredState(state)) },
    { heading: 'For', cells: sessions.map(({ since }) => formatDuration(Date.now() - since)), importance: 4 },
    { heading: 'Turn', cells: sessions.map(({ turn }) => String(turn?.number ?? 0)), importance: 1 },
    { heading: 'Folder', cells: sessions.map(folderOf), minWidth: 12 },
    { heading: 'Context', cells: sessions.map((each) => contextCell(each, config)), isFigure: true, importance: 5 },
    { heading: 'Turn cost', cells: sessions.map((each) => turnCostCell(each, warn)), isFigure: true, importance: 6 },
    { heading: 'Model', cells: sessions.map(({ model = '' }) => model), minWidth: 16, importance: 2 },
    { heading: 'Title', cells: sessions.map(({ title = '' }) => title), minWidth: 16, importance: 3 },
  ];
  return table(columns, ruler);
}

async function status(options: { json?: boolean; line?: LineFormat }): Promise<void> {
  attempt('removing ended sessions', () => retireEndedSessions(Date.now()));
  const sessions = sortByUrgency(withVisits(liveSessions()), Date.now());
  if (options.line) return say(sessionsLine(options.line, sessions, loadConfig()));
  const listed = await withUsage(sessions, loadConfig());
  if (options.json) say(JSON.stringify({ version: 1, sessions: listed.map(toJson) }, null, 2));
  else if (listed.length > 0) say(...sessionTable(listed), ...alertsOn(listed, loadConfig()));
  else say(...wrap('No agy session is running. One shows here once agy has drawn the bar.', reportWidth()));
}

export function addStatus(program: Command): void {
  program
    .command('status')
    .description('list the running agy sessions, those that need you first')
    .option('--json', 'print JSON')
    .addOption(choiceOption('--line <format>', 'print one line for another bar', LINE_FORMATS).conflicts('json'))
    .addHelpText('after', examples(['status', 'status --json', 'status --line tmux']))
    .action(status);
}
