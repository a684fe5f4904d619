// All that we keep of one of agy's conversation files: numbers, times, models and the workspace.

/** One request to a model. It is a tuple because the cache holds hundreds of thousands. */
export type Call = [
  /** A one-way key for its id. A fork's copy of the call has the same. */
  id: number,
  /** When it ended. */
  at: number,
  /** The model's number. */
  model: number,
  /** The key of the conversation that it was made in, or 0 for the file's own. */
  origin: number,
  input: number,
  cacheRead: number,
  cacheWrite: number,
  output: number,
  /** A call by API key has none. */
  hasResponseId: 0 | 1,
];

/** The place of each part. Taking the tuple apart instead would make garbage for every call. */
export const CALL = {
  id: 0,
  at: 1,
  model: 2,
  origin: 3,
  input: 4,
  cacheRead: 5,
  cacheWrite: 6,
  output: 7,
  hasResponseId: 8,
} as const;

/** What a file tells of one model. */
export interface ModelRecord {
  label?: string;
  slug?: string;
  /** The context at which agy compacts, as of the model's last call in this file. */
  limit?: number;
}

export interface Conversation {
  /** A one-way key for its id. */
  key: number;
  /** For a subagent's, the key of the conversation that started it. */
  parent?: number;
  /** The folder that agy ran in, and the repository that this belongs to. */
  folder?: string;
  project?: string;
  /** By the model's number. */
  models: Record<number, ModelRecord>;
  calls: Call[];
  /** How often agy has compacted it. */
  compactions: number;
}

/** The programs that keep such files, by the name of their folder. All of them draw on the same quota. */
export const APPS = {
  'antigravity-cli': 'cli',
  antigravity: 'app',
  'antigravity-ide': 'ide',
  'antigravity-acp': 'acp',
} as const;
export type App = (typeof APPS)[keyof typeof APPS];

/** A conversation, with what the place of its file tells. `account` is the one last seen under that home. */
export interface FoundConversation extends Conversation {
  app: App;
  account?: string;
}

export const SKIP_CAUSES = ['damaged', 'empty', 'encrypted', 'unfamiliar', 'unreadable'] as const;
export type SkipCause = (typeof SKIP_CAUSES)[number];

export const tokensOf = (call: Call) => inputOf(call) + call[CALL.output];
export const hasResponseId = (call: Call) => call[CALL.hasResponseId] === 1;

/** All that the model read, cached or not. */
export const inputOf = (call: Call) => call[CALL.input] + call[CALL.cacheRead] + call[CALL.cacheWrite];
