import type { Depth } from './color';

const FORCED: Record<string, Depth> = { 0: 0, false: 0, '': 4, 1: 4, true: 4, 2: 8, 3: 24 };

/** Our stdout is always a pipe, so only the environment can tell what the terminal shows. */
export function colorDepth(env: NodeJS.ProcessEnv = process.env, platform = process.platform): Depth {
  if (env.NO_COLOR) return 0;
  const forced = env.FORCE_COLOR === undefined ? undefined : FORCED[env.FORCE_COLOR];
  if (typeof forced === 'number') return forced;
  const term = env.TERM ?? '';
  if (term === 'dumb') return 0;
  if (
    ['truecolor', '24bit'].includes(env.COLORTERM?.toLowerCase() ?? '') ||
    /kitty|ghostty|alacritty|wezterm|foot|direct/.test(term)
  )
    return 24;
  if (platform === 'win32' || env.WT_SESSION || /^(iTerm\.app|vscode|WezTerm|ghostty)$/.test(env.TERM_PROGRAM ?? ''))
    return 24;
  return term.includes('256') ? 8 : 4;
}
