// Every model that needs more than its own label. To add one, add a row.
// A model without a row still works: it goes by its label or slug, with any price in `list-prices.json`.

/** In US dollars for a million tokens. */
export interface Rates {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export interface ModelFacts {
  /** agy's label, without the effort unless the row is for a single effort. */
  name: string;
  /** Its numeric ids in conversation files, one for each effort. */
  numbers?: number[];
  /** Other labels and slugs that mean this model. */
  spellings?: string[];
  /** For a model that `list-prices.json` lacks: its rates, or the name of a model there that costs the same. */
  price?: Rates | string;
  /** For an orchestrator: the model that does its work, and so decides its price and its quota. */
  runsOn?: string;
}

// The prices here are from third parties' tables of December 2026, and not from Google.
const HYDROGEN = { input: 1.5, cacheRead: 0.075, cacheWrite: 1.5, output: 7.5 };
const NEON = { input: 3, cacheRead: 0.15, cacheWrite: 3, output: 15 };

// biome-ignore format: a table
export const MODELS: ModelFacts[] = [
  { name: 'Gemini 3.1 Pro (High)', numbers: [1016] },
  { name: 'Gemini 3.1 Pro', numbers: [1036] },
  { name: 'Gemini 3.1 Flash Lite', numbers: [1050] },
  { name: 'Gemini 3.5 Flash', spellings: ['gemini-3-flash-a', 'gemini-3-flash-agent'] },
  { name: 'Gemini 3.8 Flash', numbers: [1318, 1319, 1320, 1322] },
  { name: 'Gemini 4 Argon', numbers: [1417, 1418, 1419], spellings: ['Gemini Argon'] },
  { name: 'Gemini 4 Carbon', numbers: [1427, 1437, 1438], spellings: ['Gemini Carbon'], price: 'Gemini 4 Argon' },
  { name: 'Gemini 4 Neon', numbers: [1532, 1533, 1534, 1535], spellings: ['Gemini Neon'], price: NEON },
  { name: 'Gemini 4 Hydrogen', numbers: [1525, 1526, 1527, 1528], spellings: ['Gemini Hydrogen'], price: HYDROGEN },
  { name: 'Gemini Helium', spellings: ['Gemini 4 Helium'], price: HYDROGEN },
  { name: 'Orchestrator (Argon)', numbers: [1668, 1681], spellings: ['gemini-pro-orchestrator-argon', 'gemini-pro-orchestrator-g1-pro'], runsOn: 'Gemini 4 Argon' },
  { name: 'Orchestrator (Carbon)', numbers: [1667], spellings: ['gemini-pro-orchestrator'], runsOn: 'Gemini 4 Carbon' },
  { name: 'Orchestrator (Neon)', numbers: [1537], spellings: ['gemini-pro-orchestrator-neon'], runsOn: 'Gemini 4 Neon' },
  { name: 'Gemini 4 Hydrogen (Orchestrator)', numbers: [1669], spellings: ['Gemini Flash', 'gemini-flash-worker-agy'], runsOn: 'Gemini 4 Hydrogen' },
  { name: 'Claude Opus 5.5', numbers: [1400, 1401, 1402] },
  { name: 'Claude Sonnet 5.5', numbers: [1403, 1404, 1405] },
  { name: 'Claude Opus 5.6', price: { input: 4, cacheRead: 0.2, cacheWrite: 5, output: 20 } },
  { name: 'Claude Sonnet 5.6', price: { input: 2, cacheRead: 0.1, cacheWrite: 2.5, output: 10 } },
];

/** The numeric id shared by all models configured by URL or API key. Only a label or slug tells them apart. */
export const ANY_MODEL = 326;

/** The words after the brand in Gemini's names, such as `flash` and `neon`. People use them for short. */
export const GEMINI_NICKNAMES = MODELS.flatMap(
  ({ name }) => /^Gemini [\d. ]*(\w+)/.exec(name)?.[1]?.toLowerCase() ?? [],
);
