import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const title = defineSegment({
  id: 'title',
  summary: 'The title of the conversation',
  hiddenWhen: 'the conversation has no title',
  priority: RUNG.title,
  icon: '\uf075',
  render({ session: { title }, cut }) {
    if (!title) return undefined;
    const wider = [
      { rung: RUNG.moreDetail, text: cut(title, 32) },
      { rung: RUNG.allDetail, text: cut(title, 60) },
    ];
    return { tone: 'muted', text: cut(title, 18), wider };
  },
});
