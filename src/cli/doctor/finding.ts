/** `note` is about the past, or a matter of degree, and leaves the installation healthy. */
export interface Finding {
  verdict: 'ok' | 'note' | 'fail';
  /** Safe for a public report. */
  text: string;
  remedy?: string;
  /** Paths, commands and other words of the user's: for their eyes only. */
  detail?: string;
}
