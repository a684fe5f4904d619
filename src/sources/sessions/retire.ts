import { isOpen } from '../../turns/turn';
import { saveEndedTurn } from '../turns';
import { cutShort, endedSessions, removeSession } from './records';

/** Removes the records of sessions whose agy has gone. A turn that was cut short by that goes into the journal first. */
export function retireEndedSessions(now: number): void {
  for (const { id, record } of endedSessions()) {
    if (record && isOpen(record.turn)) saveEndedTurn(cutShort(record), now);
    removeSession(id);
  }
}
