import { account } from './account';
import { agent } from './agent';
import { artifacts } from './artifacts';
import { cache } from './cache';
import { command } from './command';
import { context } from './context';
import { cost } from './cost';
import { git } from './git';
import { host } from './host';
import { mode } from './mode';
import { model } from './model';
import { path } from './path';
import { plan } from './plan';
import { project } from './project';
import { queued } from './queued';
import { quota } from './quota';
import { sandbox } from './sandbox';
import type { Segment } from './segment';
import { sessions } from './sessions';
import { state } from './state';
import { subagents } from './subagents';
import { tasks } from './tasks';
import { text } from './text';
import { title } from './title';
import { tokens } from './tokens';
import { turn } from './turn';
import { usage } from './usage';
import { version } from './version';
import { vim } from './vim';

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
  plan,
  account,
  version,
  host,
  text,
  command,
];
