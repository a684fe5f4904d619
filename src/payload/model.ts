import type { Model } from './session';

export const EFFORTS = ['minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'thinking'];

/** Takes a label such as `Gemini 3.8 Flash (High)` apart. Any other bracket, as in `Orchestrator (Carbon)`, stays. */
export function modelFrom(label: string, id = label, effort?: string): Model {
  const inBracket = EFFORTS.find((word) => label.toLowerCase().endsWith(` (${word})`));
  const name = inBracket ? label.slice(0, label.lastIndexOf(' (')) : label;
  return { id, label, name, effort: effort?.toLowerCase() ?? inBracket };
}

/** What all spellings of one model have in common, at any effort: `Gemini 3.8 Flash (High)` is `gemini-3-8-flash`. */
export function modelKey(label: string): string {
  const { name } = modelFrom(label.trim());
  return name
    .toLowerCase()
    .replace(/[\s._()-]+/g, '-')
    .replace(/(-preview)?-?$/, '');
}
