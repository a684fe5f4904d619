/** @module-tag git */
import { expect, test } from 'vitest';
import { git, repository } from '../support/git';
import { CONFIG, cli, inHome, refresh, write } from '../support/machine';
import { payload } from '../support/payloads';

test('a conversation id in a branch or a worktree is hidden, on the bar and in a preview', () => {
  const { conversation_id } = payload();
  repository('shop');
  git('shop', 'worktree', 'add', '-q', '-b', `agy/${conversation_id}`, `../${conversation_id}`);
  write(CONFIG, { rows: [[{ type: 'git', status: false }]] });
  const sent = payload({ cwd: inHome(conversation_id) });
  expect(refresh(sent)).toBe('agy/[hidden] · worktree [hidden]');
  expect(cli(['preview', write('payload.json', sent)]).stdout).toBe('agy/[hidden] · worktree [hidden]\n');
});
