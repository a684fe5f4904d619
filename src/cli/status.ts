import type { Command } from 'commander';
import { glyphsFor } from '../look/glyphs';
import { rulerFor } from '../look/width';
import type { AgentState } from '../payload/session';
import { loadConfig } from '../sources/config-file';
import { liveSessions, type SessionRecord } from '../sources/sessions/records';
import { retireEndedSessions } from '../sources/sessions/retire';
import { attempt } from '../system/last-error';
import { homeFolder } from '../system/paths';
import { abbreviateHome, folderName } from '../text/folder';
import { formatDuration, formatIso } from '../text/time';
import { colors, say, table, terminalWidth } from './terminal';

/** Those that need the user come first. */
const URGENCY: AgentState[] = ['approval', 'error', 'review', 'idle', 'working', 'starting', 'unknown'];
const PAINT: Partial<Record<AgentState, (text: string) => string>> = {
  approval: colors.red,
  error: colors.red,
  review: colors.yellow,
  working: colors.green,
};
/** The columns that are never cut: id, state, time and turn, and the gaps. */
const FIXED_CELLS = 42;

const toJson = ({ id, cwd, title, model, state, turn, since, seenAt }: SessionRecord) => ({
  id,
  cwd: cwd ?? null,
  title: title ?? null,
  model: model ?? null,
  state,
  turn: turn?.number ?? 0,
  since: formatIso(since),
  seenAt: formatIso(seenAt),
});

export function sessionTable(sessions: SessionRecord[]): string[] {
  const config = loadConfig();
  const ruler = rulerFor(config);
  const cells = Math.max(12, Math.floor((terminalWidth(160) - FIXED_CELLS) / 3));
  const folder = (cwd = '') => {
    const whole = abbreviateHome(cwd, homeFolder());
    return ruler.width(whole) <= cells ? whole : folderName(cwd, homeFolder());
  };
  const rows = sessions.map(({ id, state, since, turn, cwd, model = '', title = '' }) => [
    id,
    (PAINT[state] ?? String)(`${glyphsFor(config.glyphs).state[state]} ${state}`),
    formatDuration(Date.now() - since),
    String(turn?.number ?? 0),
    ...[folder(cwd), model, title].map((text) => ruler.cut(text, cells)),
  ]);
  return table([['Session', 'State', 'For', 'Turn', 'Folder', 'Model', 'Title'].map(colors.dim), ...rows], ruler);
}

function byUrgency(a: SessionRecord, b: SessionRecord): number {
  return URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state) || a.since - b.since;
}

function status(options: { json?: boolean }): void {
  attempt('removing ended sessions', () => retireEndedSessions(Date.now()));
  const sessions = liveSessions().sort(byUrgency);
  if (options.json) say(JSON.stringify({ version: 1, sessions: sessions.map(toJson) }, null, 2));
  else if (sessions.length > 0) say(...sessionTable(sessions));
  else say('No agy session is running. One shows here once agy has drawn the bar.');
}

export function addStatus(program: Command): void {
  program
    .command('status')
    .description('list the running agy sessions, those that need you first')
    .option('--json', 'print JSON')
    .action(status);
}
