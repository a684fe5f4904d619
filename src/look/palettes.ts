/** What each colour of a palette is for. */
export const ROLES = {
  base: 'Text on the accent and on alerts',
  surface: 'Background of every other calm block',
  raised: 'Background of the blocks between them',
  text: 'Ordinary text',
  muted: 'Text that matters less',
  accent: 'Background of the model',
  good: 'Work under way, and quota that will last',
  info: 'git and context',
  special: 'Modes and subagents',
  warn: 'Background of a warning',
  alarm: 'Background of an alarm',
};
export type Role = keyof typeof ROLES;

/** Colours in the order of ROLES. Text is lightened or darkened where the original would be hard to read. */
export const PALETTES = {
  glance: '12151c 242a38 333b4f d8deeb 9aa5bd 82aaf5 8fd6a4 7fcfe0 c7a9f5 f2c66d f4717f',
  'glance-light': 'ffffff e9ecf2 d8dde8 2a3140 5a6478 3462c4 1c6e43 0f6478 6f42b5 f5c95b c62f42',
  'catppuccin-mocha': '1e1e2e 313244 45475a cdd6f4 a6adc8 cba6f7 a6e3a1 89dceb f5c2e7 f9e2af f38ba8',
  'catppuccin-latte': 'eff1f5 dce0e8 ccd0da 4c4f69 6c6f85 8839ef 40a02b 1e66f5 8839ef df8e1d d20f39',
  nord: '2e3440 3b4252 4c566a eceff4 d8dee9 88c0d0 a3be8c 8fbcbb b48ead ebcb8b bf616a',
  dracula: '282a36 343746 44475a f8f8f2 a4aed0 bd93f9 50fa7b 8be9fd ff79c6 f1fa8c ff5555',
  gruvbox: '282828 3c3836 504945 ebdbb2 bdae93 83a598 b8bb26 8ec07c d3869b fabd2f fb4934',
  'gruvbox-light': 'fbf1c7 ebdbb2 d5c4a1 3c3836 665c54 076678 79740e 427b58 8f3f71 d79921 9d0006',
  'tokyo-night': '1a1b26 292e42 3b4261 c0caf5 a9b1d6 7aa2f7 9ece6a 7dcfff bb9af7 e0af68 f7768e',
  'solarized-dark': '002b36 073642 174956 eee8d5 93a1a1 268bd2 859900 2aa198 6c71c4 b58900 dc322f',
  'solarized-light': 'fdf6e3 eee8d5 e0d9c3 073642 586e75 268bd2 859900 2aa198 6c71c4 b58900 dc322f',
  'rose-pine': '191724 26233a 403d52 e0def4 908caa ebbcba 9ccfd8 9ccfd8 c4a7e7 f6c177 eb6f92',
  'rose-pine-dawn': 'faf4ed f2e9e1 dfdad9 575279 797593 286983 286983 56949f 907aa9 ea9d34 b4637a',
  // Okabe and Ito's colours: blue for well, yellow and vermilion for not.
  'colorblind-dark': '101010 2a2a2a 3c3c3c eeeeee b0b0b0 56b4e9 56b4e9 eeeeee cc79a7 f0e442 d55e00',
  'colorblind-light': 'ffffff ececec dadada 1c1c1c 555555 0072b2 0072b2 1c1c1c 8f4a72 f0e442 d55e00',
};

export type ThemeName = keyof typeof PALETTES | 'terminal';
export const THEME_NAMES = [...Object.keys(PALETTES), 'terminal'] as ThemeName[];
