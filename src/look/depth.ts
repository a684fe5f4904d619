import type { Depth } from './color';

const FORCED: Record<string, Depth> = { 0: 0, false: 0, 1: 4, true: 4, 2: 8, 3: 24 };

type Variables = Record<string, string | undefined>;

interface ColorSupport {
  depth: Depth;
  /** `TERM` also stands for the other variables that describe the terminal. */
  decidedBy: 'NO_COLOR' | 'FORCE_COLOR' | 'TERM';
}

function terminalDepth(env: Variables, platform: string): Depth {
  const term = env.TERM ?? '';
  if (term === 'dumb') return 0;
  if (/^(truecolor|24bit)$/i.test(env.COLORTERM ?? '')) return 24;
  if (/kitty|ghostty|alacritty|wezterm|foot|direct/.test(term)) return 24;
  if (platform === 'win32' || env.WT_SESSION) return 24;
  if (/^(iTerm\.app|vscode|WezTerm|ghostty)$/.test(env.TERM_PROGRAM ?? '')) return 24;
  // agy lets 256 colours through under screen and tmux. Under a plain `xterm` it probably cuts them down to 16.
  return /256|^screen|^tmux/.test(term) ? 8 : 4;
}

/** Our stdout is always a pipe, so only the environment can tell what the terminal shows. */
export function colorSupportIn(env: Variables, platform: string): ColorSupport {
  if (env.NO_COLOR) return { depth: 0, decidedBy: 'NO_COLOR' };
  const forced = FORCED[env.FORCE_COLOR ?? ''];
  if (typeof forced === 'number') return { depth: forced, decidedBy: 'FORCE_COLOR' };
  return { depth: terminalDepth(env, platform), decidedBy: 'TERM' };
}
