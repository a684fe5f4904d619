import { PRIORITY } from './priorities';
import { defineSegment } from './segment';

export const mode = defineSegment({
  id: 'mode',
  summary: 'The approval mode: accept-edits, plan or auto',
  hiddenWhen: 'agy is in its default mode',
  priority: PRIORITY.at80Columns,
  icon: '\uf0e7',
  render({ session: { mode }, cut }) {
    if (!mode) return undefined;
    const lastWord = mode.split('-').at(-1) || mode;
    // `auto` is agy's default since 1.5.7, so it gets a lower priority.
    const priority = mode === 'auto' ? PRIORITY.extra : undefined;
    return {
      colorRole: 'special',
      priority,
      text: cut(lastWord, 10),
      wider: [{ priority: PRIORITY.detail, text: cut(mode, 20) }],
    };
  },
});

export const vim = defineSegment({
  id: 'vim',
  summary: 'The Vim mode of the prompt',
  hiddenWhen: 'Vim keys are off',
  priority: PRIORITY.at80Columns,
  icon: '\ue62b',
  render({ session: { vim }, cut }) {
    if (!vim) return undefined;
    return { colorRole: vim.isTyping ? 'good' : 'text', text: cut(vim.mode, 12), reserve: ['NORMAL'] };
  },
});

export const sandbox = defineSegment({
  id: 'sandbox',
  summary: "That the agent's commands run in a sandbox",
  hiddenWhen: 'the sandbox is off',
  priority: PRIORITY.extra,
  icon: '\uf132',
  render: ({ session, words }) => (session.sandboxed ? { colorRole: 'good', text: words('sandbox') } : undefined),
});
