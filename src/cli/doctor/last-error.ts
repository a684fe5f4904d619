import { DAY } from '../../basics/units';
import { readLastError } from '../../system/last-error';
import { clean } from '../../text/clean';
import { formatDuration } from '../../text/time';
import type { Finding } from './finding';

const RECENT_MS = 7 * DAY;

export function checkLastError(): Finding {
  const error = readLastError();
  if (!error || Date.now() - error.at > RECENT_MS) {
    return { verdict: 'ok', text: 'The bar has swallowed no error lately' };
  }
  const age = formatDuration(Date.now() - error.at);
  return {
    verdict: 'note',
    text: clean(`The bar swallowed an error ${age} ago, while ${error.during}: ${error.message}`),
    remedy:
      'If that is the notify command of your config, try it by hand or raise its `timeout`. ' +
      'If not, and it comes back, open an issue with the output of `agy-glance doctor --report`.',
  };
}
