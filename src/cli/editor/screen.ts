/** What a key press asks for. The draft is the config's text, so the user's comments survive. */
export interface Action {
  draft?: string;
  open?: Screen;
  back?: boolean;
  /** Where the cursor goes, on the screen that is then on top. */
  cursor?: number;
  ask?: Question;
  finish?: 'save' | 'cancel';
}

/** A line of text to type. `apply` gives the new draft, or throws why it can't. */
export interface Question {
  prompt: string;
  answer: string;
  apply(answer: string): string;
}

export interface Entry {
  label: string;
  value?: string;
  help?: string;
  /** The draft that the bars show while the cursor is here. */
  preview?: () => string;
  keys: Partial<Record<string, () => Action>>;
}

interface Page {
  title: string;
  /** The keys to mention. */
  keys: string;
  entries: Entry[];
  /** A list to pick from. Typing filters it, so no letter is a shortcut there. */
  isList?: boolean;
}

export type Screen = (draft: string) => Page;
