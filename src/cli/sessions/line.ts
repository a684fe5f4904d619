// The sessions as one line for another bar: those that need the user by name, and a count of the rest.

import type { Config } from '../../config/config';
import type { Level } from '../../quota/window';
import { toolsFor } from '../../render/tools';
import { describeNeed } from '../../segments/sessions';
import type { Need } from '../../sessions/needs';
import { sessionsInNeed } from '../../sessions/needs';
import type { SessionRecord } from '../../sessions/record';
import { localized } from '../../sources/config-file';
import { homeFolder } from '../../system/paths';
import { abbreviateHome } from '../../text/folder';
import type { LineFormat, Part } from '../other-bars';
import { formatLine } from '../other-bars';

const LEVELS: Record<Need, Level> = { approval: 'alarm', error: 'alarm', review: 'warn', finished: 'calm' };

export function sessionsLine(format: LineFormat, sessions: SessionRecord[], config: Config): string {
  const tools = toolsFor(localized(config));
  const parts = sessionsInNeed(sessions, Date.now()).map((session): Part => {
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
