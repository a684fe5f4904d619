// All that we keep of one of agy's conversation files: numbers, times, models and the workspace.

/** One request to a model. It is a tuple because the cache holds hundreds of thousands. */
export type Call = [
  /** One-way keys for its response, provider and message ids. Copies of a call share at least one. */
  ids: number[],
  at: number,
  /** The model's number. */
  model: number,
  /** The key of the conversation that it was made in, if that isn't the file's own. */
  origin: number | null,
  input: number,
  cacheRead: number,
  cacheWrite: number,
  output: number,
];

export interface Conversation {
  /** A one-way key for its id. */
  key: number;
  /** For a subagent's, the key of the conversation that started it. */
  parent?: number;
  workspace?: string;
  /** The name of each model's number, as far as this file tells. */
  models: Record<number, string>;
  calls: Call[];
}

export const SKIP_CAUSES = ['damaged', 'empty', 'encrypted', 'unfamiliar', 'unreadable'] as const;
export type SkipCause = (typeof SKIP_CAUSES)[number];
