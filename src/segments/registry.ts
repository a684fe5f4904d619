import { account, plan } from './account';
import { cache } from './cache';
import { context } from './context';
import { agent, title } from './conversation';
import { artifacts, queued, subagents, tasks } from './counts';
import { command, text } from './custom';
import { path, project } from './folder';
import { git } from './git';
import { host, version } from './machine';
import { message } from './message';
import { model } from './model';
import { mode, sandbox, vim } from './modes';
import { quota } from './quota';
import type { Segment } from './segment';
import { sessions } from './sessions';
import { state } from './state';
import { turn } from './turn';
import { cost, dollars, tokens, usage } from './usage';

export const SEGMENTS: Segment[] = [
  state,
  model,
  mode,
  vim,
  project,
  path,
  git,
  context,
  cache,
  quota,
  message,
  turn,
  subagents,
  tasks,
  artifacts,
  queued,
  sessions,
  title,
  agent,
  sandbox,
  tokens,
  usage,
  cost,
  dollars,
  plan,
  account,
  version,
  host,
  text,
  command,
];
