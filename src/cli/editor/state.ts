import { clamp } from '../../basics/numbers';
import { fold } from '../../text/names';
import { clean } from '../../text/sanitize';
import type { Action, MenuItem, Question, Screen } from './screen';
import { type GuardSwitch, homeScreen } from './setting-screens';

/** The `w` key steps the narrow sample bar through these widths. */
export const NARROW_WIDTHS = [40, 30, 20, 60];

export interface EditorState {
  draft: string;
  /** The screen on top comes first. */
  stack: [OpenScreen, ...OpenScreen[]];
  question?: Question & { error?: string };
  narrowWidthIndex: number;
  finish?: Action['finish'];
}

interface OpenScreen {
  screen: Screen;
  cursor: number;
  /** What the user has typed in a list. */
  filter?: string;
}

export interface Key {
  name?: string;
  ctrl?: boolean;
  /** What the key types, if anything. */
  text?: string;
}

export const initialState = (draft: string, guardSwitch: GuardSwitch = { isOn: false }): EditorState => ({
  draft,
  stack: [{ screen: homeScreen(guardSwitch), cursor: 0 }],
  narrowWidthIndex: 0,
});

/** The entries whose labels hold the filter, with those that begin with it first. */
function matching(entries: MenuItem[], filter: string): MenuItem[] {
  const place = ({ label }: MenuItem) => fold(label).indexOf(fold(filter));
  return entries.filter((entry) => place(entry) >= 0).sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)));
}

export function currentPage({ stack: [top], draft }: EditorState) {
  const { filter = '' } = top;
  const whole = top.screen(draft);
  const page = { ...whole, entries: matching(whole.entries, filter) };
  const cursor = clamp(top.cursor, 0, page.entries.length - 1);
  return { page, cursor, entry: page.entries[cursor], filter };
}

function perform(state: EditorState, { draft = state.draft, open, back, cursor, ask, finish }: Action): EditorState {
  const [, below, ...rest] = state.stack;
  if (back && !below) return { ...state, finish: 'cancel' };
  let { stack } = state;
  if (open) stack = [{ screen: open, cursor: 0 }, ...stack];
  else if (back && below) stack = [below, ...rest];
  const [top, ...under] = stack;
  return { ...state, draft, question: ask, finish, stack: [{ ...top, cursor: cursor ?? top.cursor }, ...under] };
}

function editAnswer(answer: string, { name, ctrl, text = '' }: Key): string {
  if (name === 'backspace') return [...answer].slice(0, -1).join('');
  if (ctrl && name === 'u') return '';
  return answer + clean(text);
}

function pressInQuestion(state: EditorState, question: Question, key: Key): EditorState {
  const { name } = key;
  if (name === 'escape') return perform(state, {});
  if (name === 'return') {
    try {
      return perform(state, { draft: question.apply(question.answer) });
    } catch (error) {
      return { ...state, question: { ...question, error: (error as Error).message } };
    }
  }
  const answer = editAnswer(question.answer, key);
  return { ...state, question: { ...question, answer, error: undefined } };
}

function withFilter(state: EditorState, filter: string): EditorState {
  const [top, ...under] = state.stack;
  return { ...state, stack: [{ ...top, filter, cursor: 0 }, ...under] };
}

export function press(state: EditorState, key: Key): EditorState {
  const name = key.name === 'enter' ? 'return' : (key.name ?? '');
  if (key.ctrl && (name === 'c' || name === 'd')) return { ...state, finish: 'cancel' };
  if (state.question) return pressInQuestion(state, state.question, { ...key, name });

  const { page, cursor, entry, filter } = currentPage(state);
  const typed = name === 'escape' ? '' : editAnswer(filter, key);
  if (page.isList && name !== 'return' && typed !== filter) return withFilter(state, typed);

  const count = Math.max(1, page.entries.length);
  const step = (by: number) => perform(state, { cursor: (cursor + by + count) % count });
  if (name === 'up' || name === 'k') return step(-1);
  if (name === 'down' || name === 'j') return step(1);
  if (name === 'escape' || name === 'q') return perform(state, { back: true });
  if (name === 's') return perform(state, { finish: 'save' });
  if (name === 'w') return { ...state, narrowWidthIndex: (state.narrowWidthIndex + 1) % NARROW_WIDTHS.length };
  return perform(state, entry?.keys[name]?.() ?? {});
}
