import type { Route } from '../notify/routes';

/** What to tell the user about each way of showing a notification. */
export const ROUTE_ADVICE: Record<Route, { name: string; ifFailing: string; ifUnseen: string }> = {
  'notify-send': {
    name: 'notify-send',
    ifFailing: 'This needs notify-send (libnotify-bin on Debian), and a desktop session with a notification daemon.',
    ifUnseen: 'turn "Do not disturb" off.',
  },
  osascript: {
    name: "macOS's notification centre",
    ifFailing: 'Check that /usr/bin is on PATH.',
    ifUnseen: 'open Script Editor, run `display notification "Hello"` in it once, and allow it to notify.',
  },
  'powershell.exe': {
    name: 'a Windows toast',
    ifFailing: 'Check that powershell.exe is on PATH. In WSL, that needs Windows interop.',
    ifUnseen: 'allow notifications from Windows PowerShell in Settings, and turn "Do not disturb" off.',
  },
  terminal: {
    name: 'your terminal, because this is an SSH session',
    ifFailing: 'Connect with a terminal, as `ssh -t` does.',
    ifUnseen: 'allow notifications in your terminal. One that has none only rings its bell.',
  },
};
