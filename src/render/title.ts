import type { Config } from '../config/config';
import { glyphsFor } from '../look/glyphs';
import { rulerFor } from '../look/width';
import type { Session } from '../payload/session';
import { folderName } from '../text/folder';

/** One plain line for the window title. The mark leads, because a tab shows only the start. */
export function renderTitle({ state, activity, cwd, title }: Session, config: Config, home: string): string {
  const glyphs = glyphsFor(config.glyphs);
  const { cut } = rulerFor(config);
  const parts = [
    state === 'approval' && (activity === 'needsApproval' ? 'needs approval' : 'needs you'),
    cut(cwd ? folderName(cwd, home) : 'agy', 40),
    title && cut(title, 60),
  ];
  return `${glyphs.state[state]} ${parts.filter(Boolean).join(glyphs.dot)}`;
}
