import { formatTokens } from '../text/numbers';
import { defineSegment } from './segment';

export const tokens = defineSegment({
  id: 'tokens',
  summary: 'Tokens in the context, and those written over the whole conversation',
  hiddenWhen: 'no token has been counted yet',
  priority: 25,
  icon: '\uf0ec',
  render({ session, list }) {
    const { input, output } = session.tokens;
    const read = input ? `${formatTokens(input)} in` : undefined;
    const written = output ? `${formatTokens(output)} out` : undefined;
    const text = list(read, written);
    return text ? { tone: 'muted', forms: [text] } : undefined;
  },
});
