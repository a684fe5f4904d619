// The journal of ended turns. Their cost isn't stored: it follows from this journal and the quota's.
import { spendingIn } from '../quota/spending';
import { appendLine, linesBackFrom } from '../system/journal';
import { statePath } from '../system/paths';
import { defineStore } from '../system/store';
import { DAY } from '../text/time';
import { type Cost, costsOf } from '../turns/cost';
import { isOpen, isTurn, type Turn } from '../turns/turn';
import { readFetches } from './history';
import { liveSessions, type SessionRecord } from './sessions/records';

interface SessionTurn extends Turn {
  session: string;
  cwd?: string;
  model?: string;
}

type PricedTurn = SessionTurn & { cost?: Cost };

const journalLines = defineStore<SessionTurn>({ version: 1, isIntact: isTurn });
const journalFolder = () => statePath('turns');

function turnOf({ id, cwd, model }: SessionRecord, turn: Turn): SessionTurn {
  return { ...turn, session: id, cwd, model };
}

export function saveEndedTurn(record: SessionRecord): void {
  if (record.turn?.endedAt === undefined) return;
  appendLine(journalFolder(), record.turn.endedAt, journalLines.stringify(turnOf(record, record.turn)));
}

/** Every turn that ran at or after a moment, those under way too, oldest first. */
function turnsSince(since: number, now: number): SessionTurn[] {
  const turns = new Map<string, SessionTurn>();
  // A killed run can leave a turn in the journal twice, or there and still open in its session.
  const add = (turn: SessionTurn) => {
    const key = `${turn.session} ${turn.number} ${turn.startedAt}`;
    if (!turns.has(key)) turns.set(key, turn);
  };

  for (const line of linesBackFrom(journalFolder(), now + DAY)) {
    const turn = journalLines.parse(line);
    if (!turn) continue;
    if ((turn.endedAt ?? now) < since) break;
    add(turn);
  }
  for (const record of liveSessions()) {
    if (record.turn && isOpen(record.turn)) add(turnOf(record, record.turn));
  }
  return [...turns.values()].sort((a, b) => a.startedAt - b.startedAt);
}

/** An account's turns since a moment, oldest first, each with what it has cost so far. */
function pricedTurns(account: string, since: number, now: number): PricedTurn[] {
  const fetches = readFetches(account, since, now + DAY);
  // Earlier turns too may have a part in what the first of these fetches found spent.
  const turns = turnsSince(Math.min(since, fetches[0]?.at ?? since), now).filter(
    (turn) => turn.spends?.account === account,
  );
  const costs = costsOf(turns, spendingIn(fetches));
  return turns.filter((turn) => (turn.endedAt ?? now) >= since).map((turn) => ({ ...turn, cost: costs.get(turn) }));
}

export function costOfTurn({ id, turn }: SessionRecord, now: number): Cost | undefined {
  if (!turn?.spends) return undefined;
  const turns = pricedTurns(turn.spends.account, turn.startedAt, now);
  return turns.findLast(({ session, number }) => session === id && number === turn.number)?.cost;
}
