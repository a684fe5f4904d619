// A stand-in for the Gemini API. It chooses every token count, so a test knows what the engine was charged.

import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Charge {
  model: string;
  input: number;
  cacheRead: number;
  thinking: number;
  answer: number;
}

/** How to answer one request. Without any field, the answer is a short text that ends the turn. */
export interface Reply {
  tool?: { name: string; args: object };
  /** An HTTP error in place of an answer. */
  status?: number;
  /** Runs after the first piece of the answer has been sent. */
  whileStreaming?(): Promise<unknown>;
  /** What follows that piece, if not the rest of the answer. */
  ending?: 'broken' | 'never';
}

/** A subagent's task holds this word, by which its requests are told from its parent's. */
export const SUBTASK = 'SUBTASK';

function sendPiece(response: ServerResponse, charge: Charge, part: object, finishReason?: string): void {
  const { input, cacheRead, thinking, answer, model } = charge;
  const usageMetadata = {
    promptTokenCount: input + cacheRead,
    cachedContentTokenCount: cacheRead,
    thoughtsTokenCount: thinking,
    candidatesTokenCount: answer,
    totalTokenCount: input + cacheRead + thinking + answer,
  };
  const candidates = [{ content: { role: 'model', parts: [part] }, finishReason }];
  const piece = { candidates, usageMetadata, responseId: `response-${input}`, modelVersion: model };
  response.write(`data: ${JSON.stringify(piece)}\n\n`);
}

export async function startGeminiApi() {
  const api = {
    url: '',
    /** The next answers to the agent. */
    replies: [] as Reply[],
    /** One for each request of the agent or a compaction that has ended, with the last counts that it was sent. */
    charges: [] as Charge[],
    subagentCharges: [] as Charge[],
    compactions: 0,
  };
  let requests = 0;

  async function answer(response: ServerResponse, model: string, reply: Reply, charges: Charge[]): Promise<void> {
    requests += 1;
    const charge = {
      model,
      input: 5000 + 7 * requests,
      cacheRead: 3000 + requests,
      thinking: 40 + requests,
      answer: 5,
    };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (reply.whileStreaming) {
      sendPiece(response, charge, { text: 'Let me see. ' });
      await reply.whileStreaming();
    }
    if (reply.ending === 'broken') response.destroy();
    if (!reply.ending) {
      charge.answer += 200;
      sendPiece(response, charge, reply.tool ? { functionCall: reply.tool } : { text: 'Done.' }, 'STOP');
      response.end();
    }
    charges.push(charge);
  }

  const server = createServer(async (request, response) => {
    const { contents } = (await json(request)) as { contents: unknown[] };
    const [, model = ''] = /models\/(.+):/.exec(request.url ?? '') ?? [];
    if (JSON.stringify(contents[0]).includes(SUBTASK)) return answer(response, model, {}, api.subagentCharges);
    const isSummary = JSON.stringify(contents.at(-1)).includes('continuation summary');
    api.compactions += isSummary ? 1 : 0;
    const reply = (isSummary ? undefined : api.replies.shift()) ?? {};
    if (!reply.status) return answer(response, model, reply, api.charges);
    response.writeHead(reply.status).end(JSON.stringify({ error: { code: reply.status, message: 'Refused' } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  api.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return api;
}
