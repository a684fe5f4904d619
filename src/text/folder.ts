/** The folder with the home folder, and so the user's name, written as `~`. Takes either kind of slash. */
export function abbreviateHome(folder: string, home: string): string {
  const base = home.replace(/[\\/]+$/, '');
  const rest = folder.slice(base.length);
  return base !== '' && folder.startsWith(base) && /^([\\/]|$)/.test(rest) ? `~${rest}` : folder;
}

export function folderName(folder: string, home: string): string {
  return abbreviateHome(folder, home).split(/[\\/]/).findLast(Boolean) ?? folder;
}
