import { type Config, wordsOf } from '../config/config';
import { glyphsFor } from '../look/glyphs';
import { rulerFor } from '../look/width';
import type { Session } from '../payload/session';
import { folderName } from '../text/folder';

/** One plain line for the window title. The mark leads, because a tab shows only the start. */
export function renderTitle({ state, activity, cwd, title = '' }: Session, config: Config, home: string): string {
  const glyphs = glyphsFor(config.glyphs);
  const { cut } = rulerFor(config);
  const need = activity === 'needsApproval' || activity === 'needsYou' ? wordsOf(config)(activity) : '';
  const folder = cwd ? folderName(cwd, home) : 'agy';
  const parts = [need, cut(folder, 40), cut(title, 60)];
  return `${glyphs.state[state]} ${parts.filter(Boolean).join(glyphs.dot)}`;
}
