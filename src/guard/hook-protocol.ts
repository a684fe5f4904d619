// What agy sends to a `PreInvocation` hook before each model call, and the only three replies that we give.
// agy discards a reply with any unknown key, and other shapes can fail the user's turn.

import { hashOf } from '../basics/hash';
import type { JsonObject } from '../basics/shapes';

export const NO_REPLY = '{}';

/** The model sees a note in every later turn too, so the note says when it expires. It holds no outside text. */
const NOTE =
  "This is a note from the user's quota guard, and it applies only until the user's next message. " +
  'The budget for this turn is nearly used up. Finish the step that you are on, so that no file is left half edited, ' +
  'and start nothing new. Then reply with what is done and what is left to do.';

export const NOTE_REPLY = JSON.stringify({ injectSteps: [{ systemMessage: { systemMessage: NOTE } }] });

/** Ends the turn. The user sees the text, and the model doesn't. */
export function stopReply(userMessage: string): string {
  return JSON.stringify({ injectSteps: [{ errorMessage: { userMessage } }], terminationBehavior: 'terminate' });
}

/** An older agy ignores the reply that ends a turn. */
export const OLDEST_AGY_THAT_STOPS = '1.4.11';

export function canStopTurns(agyVersion: string | undefined): boolean {
  const numbered = (version: string) =>
    `${version}.0.0`.split('.', 3).reduce((total, part) => 1000 * total + Number.parseInt(part, 10), 0);
  // An unknown version gets the benefit of the doubt, since the reply does no harm to an old one.
  return !(numbered(agyVersion ?? '') < numbered(OLDEST_AGY_THAT_STOPS));
}

/** One run of the hook. */
export interface Invocation {
  /** A one-way key for the conversation. A subagent has its own. */
  conversation: string;
  /** The model's slug. */
  model: string;
  /** It is the first call after a prompt, or after the agent was woken. */
  isFirst: boolean;
  /** Tells one prompt from the next. Its 16 bits are too few to confirm a guess at the text. A subagent has none. */
  promptKey?: string;
  folder?: string;
}

/** The app and the IDE run the same hooks, and keep their transcripts in other folders. */
const TRANSCRIPT_OF_CLI = /[\\/]antigravity-cli[\\/]+brain[\\/]/;

/** Undefined for anything that is not a model call of agy's CLI. */
export function parseInvocation(input: JsonObject): Invocation | undefined {
  const { conversationId, modelName, transcriptPath, workspacePaths } = input;
  const { hookEventName = 'PreInvocation', invocationNum = 0, lastUserInput = '' } = input;
  if (hookEventName !== 'PreInvocation' || !TRANSCRIPT_OF_CLI.test(String(transcriptPath))) return undefined;
  if (typeof conversationId !== 'string' || typeof modelName !== 'string' || !conversationId || !modelName)
    return undefined;
  if (typeof lastUserInput !== 'string' || typeof invocationNum !== 'number') return undefined;
  const [folder] = [workspacePaths].flat();
  return {
    conversation: hashOf(conversationId),
    model: modelName,
    isFirst: invocationNum === 0,
    promptKey: lastUserInput ? hashOf(conversationId + lastUserInput).slice(-4) : undefined,
    folder: typeof folder === 'string' ? folder : undefined,
  };
}
