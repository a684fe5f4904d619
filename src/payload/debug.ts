import { replaceFile } from '../store/files';
import { attempt } from '../store/last-error';
import { statePath } from '../store/paths';
import type { RawPayload } from './read';
import { redact } from './redact';

export const lastPayloadFile = () => statePath('last-payload.json');

export function saveForDebugging(payload: RawPayload): void {
  if (process.env.AGY_GLANCE_DEBUG !== '1' && process.env.AGY_POWERLINE_DEBUG !== '1') return;
  attempt('saving the payload', () => replaceFile(lastPayloadFile(), redact(payload)));
}
