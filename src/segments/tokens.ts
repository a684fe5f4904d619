import { formatTokens } from '../text/numbers';
import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const tokens = defineSegment({
  id: 'tokens',
  summary: 'Tokens in the context, and those written over the whole conversation',
  hiddenWhen: 'no token has been counted yet',
  priority: RUNG.tokens,
  icon: '\uf0ec',
  render({ session, words, list }) {
    const { input, output } = session.tokens;
    if (!input && !output) return undefined;
    const read = input ? words('tokensIn', { tokens: formatTokens(input) }) : undefined;
    const written = output ? words('tokensOut', { tokens: formatTokens(output) }) : undefined;
    return { tone: 'muted', text: list(read, written) };
  },
});
