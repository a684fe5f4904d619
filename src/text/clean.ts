import stripAnsi from 'strip-ansi';

/** Above the longest path that any system allows; nothing longer could be shown anyway. */
const MAX_LENGTH = 4096;

const PRINTABLE_ASCII = /^[ -~]*$/;
const LINE_BREAKS = /[\t\n\v\f\r\u0085\u2028\u2029]+/g;
// C0 and C1 controls, bidi controls, invisible formatting and lone surrogates.
const UNSAFE = /[\0-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb\ud800-\udfff]/gu;

/** Makes outside text safe to print on one line of a terminal. */
export function clean(text: string): string {
  const bounded = text.slice(0, MAX_LENGTH);
  if (PRINTABLE_ASCII.test(bounded)) return bounded;
  return stripAnsi(bounded).replace(LINE_BREAKS, ' ').replace(UNSAFE, '');
}
